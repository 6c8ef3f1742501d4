//! Prints the claims in each message on standard input, for trying a wording or measuring against labels.
//! A line of input is a JSON string, and a line of output a JSON list.

#![expect(clippy::disallowed_methods, clippy::disallowed_macros, reason = "it is a program, and no rule")]

use std::io;

use base::config::Claims;
use harness_auditor::claims::{Claim, claims};
use serde_json::{Value, json};

fn main() -> io::Result<()> {
    for line in io::stdin().lines() {
        let message: String = serde_json::from_str(&line?)?;
        println!("{}", claims(&message, &Claims::default()).iter().map(describe).collect::<Value>());
    }
    Ok(())
}

fn describe(claim: &Claim) -> Value {
    json!({
        "topic": format!("{:?}", claim.topic),
        "certainty": format!("{:?}", claim.certainty),
        "extent": format!("{:?}", claim.extent),
        "count": claim.count,
        "names": claim.names,
        "admits": format!("{:?}", claim.admits),
        "failing": format!("{:?}", claim.mentions.failing),
        "quote": claim.quote,
    })
}
