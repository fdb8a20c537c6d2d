//! A worker's part, played natively: one JSON request a line in, one JSON answer a line out.
//! The browser tests compare its bytes with those of the wasm build.

use fairshare_explorer::service::Service;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut service = Service::default();
    for line in std::io::stdin().lines() {
        let answer = service.answer(serde_json::from_str(&line?)?);
        println!("{}", serde_json::to_string(&answer)?);
    }
    Ok(())
}
