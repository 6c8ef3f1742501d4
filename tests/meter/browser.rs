//! Headless Chromium, driven through its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};
use support::Scene;

/// The protocol runs on descriptors 3 and 4.
const START: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --hide-scrollbars \
    --disable-background-networking --disable-component-update --disable-sync";

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    /// The tab's session, once there is one.
    tab: Option<Value>,
    events: Vec<Value>,
}

impl Browser {
    /// Opens `page` with its content policy off, so that escaping alone has to hold.
    pub fn open(scene: &Scene, page: &Path) -> Self {
        let mut command = scene.command("/bin/sh");
        command.args(["-c", START]).arg(support::need::program("chromium"));
        command.args(FLAGS.split_whitespace()).arg("--host-resolver-rules=MAP * ~NOTFOUND");
        command.arg(format!("--user-data-dir={}", scene.path("~/browser").display()));
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, tab: None, events: Vec::new() };

        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut tab = browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.tab = Some(tab["sessionId"].take());
        browser.call("Page.enable", json!({}));
        browser.call("Network.enable", json!({}));
        browser.call("Page.setBypassCSP", json!({ "enabled": true }));
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        browser
            .eval("new Promise(done => document.readyState == 'complete' ? done() : onload = () => done())");
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": params });
        if let Some(tab) = &self.tab {
            request["sessionId"] = tab.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium quit during {method}");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == 1 {
                assert!(
                    message["error"].is_null() && message["result"]["exceptionDetails"].is_null(),
                    "{message}"
                );
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    /// All the text inside an element, folded away or not.
    pub fn text(&mut self, selector: &str) -> String {
        self.eval(&format!("document.querySelector('{selector}').textContent")).as_str().unwrap().to_owned()
    }

    /// Every address that the page has asked for.
    pub fn requests(&self) -> Vec<&str> {
        let sent = self.events.iter().filter(|event| event["method"] == "Network.requestWillBeSent");
        sent.filter_map(|event| event["params"]["request"]["url"].as_str()).collect()
    }

    pub fn prefer(&mut self, theme: &str) {
        self.call(
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": theme }] }),
        );
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Leaves a picture in the build folder, for a person to look at. The light one is `docs/report.png`.
    pub fn photograph(&mut self, scene: &Scene, name: &str) {
        scene.write("~/picture", self.call("Page.captureScreenshot", json!({}))["data"].as_str().unwrap());
        let file = format!("{}/report-{name}.png", env!("CARGO_TARGET_TMPDIR"));
        scene.sh(&format!("base64 -d < ~/picture > {}", base::text::quote(&file)));
    }
}

impl Drop for Browser {
    /// It quits when its pipe closes, which waiting does first.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}
