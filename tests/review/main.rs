//! Roles, the leash on `harness review`, and the reviews that never reach a host. The rest are in tests/hosts.
#![allow(clippy::unwrap_used, reason = "a failed step of set-up should fail the test on the spot")]

mod leash;
mod refusals;
mod roles;
