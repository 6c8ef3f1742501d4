//! The memory page is longer than one hook may say, and all of it must reach the model.

use support::{RealHost, Step};

use super::wired;

fn the_whole_page_reaches_the_model(host: RealHost) {
    wired(|rig| {
        rig.scene.write("~/.harness/identity/me.md", "I bake bread.\n");
        for number in 0..700 {
            let note = format!("---\ndescription: Café {number} closes early on Sundays\n---\n");
            rig.scene.write(&format!("~/.harness/knowledge/n{number}.md"), note);
        }
        let page = rig.scene.harness(&["memory", "page"]).success();
        assert!(page.len() > 22_000);

        let heard = rig.run(host, [Step::say("Hello.")]).concat();

        let notes = page.lines().filter(|line| line.starts_with("- "));
        let lost: Vec<_> =
            notes.chain(["I bake bread."]).filter(|line| heard.matches(line).count() != 1).collect();
        assert_eq!(lost, [""; 0]);
    });
}

#[test]
fn claude_gets_the_whole_page() {
    the_whole_page_reaches_the_model(RealHost::Claude);
}

#[test]
fn codex_gets_the_whole_page() {
    the_whole_page_reaches_the_model(RealHost::Codex);
}
