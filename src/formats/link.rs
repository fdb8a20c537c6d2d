//! A whole scenario in the fragment of an address, which browsers never send to a server.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::scenario_file::{self, Document, FORMAT_VERSION, from_a_newer_release};
use super::{Error, Result};

/// Chromium opens no address longer than 2 MiB.
pub const MAX_LINK_BYTES: usize = 2_000_000;
const MAX_INFLATED_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    Preset(String),
    Document(Box<Document>),
}

/// The fragment, without its `#`. Names are written as they are: pass an imported scenario through
/// `pseudonyms` first.
pub fn write(document: &Document) -> Result<String> {
    let text = scenario_file::write(document)?;
    let packed = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 6));
    let fragment = format!("v={FORMAT_VERSION}&s={packed}");
    if fragment.len() > MAX_LINK_BYTES || text.len() > MAX_INFLATED_BYTES {
        return Err(Error::new("this scenario is too large for a link. Save it as a file"));
    }
    Ok(fragment)
}

/// Takes a whole address or its fragment. Parameters that it does not know are left to the caller.
pub fn read(link: &str) -> Result<Link> {
    let too_large = || Error::new("this link is too large to be a scenario");
    let damaged = || {
        Error::new("this link is damaged, perhaps cut short when it was copied. Ask for it again")
    };
    if link.len() > MAX_LINK_BYTES + 2048 {
        return Err(too_large());
    }
    // Mail programs wrap long links, put them in brackets and escape them.
    let link: String = link.split_whitespace().collect();
    let link = link.replace("%3D", "=").replace("%26", "&").replace("&amp;", "&");
    let link = link.trim_end_matches(['>', ')', '.', ',', '"']);
    if let (Some(name), None) = (parameter(link, "preset"), parameter(link, "s")) {
        return Ok(Link::Preset(name.to_owned()));
    }
    match parameter(link, "v").and_then(|version| version.parse().ok()) {
        Some(1..=FORMAT_VERSION) => {}
        Some(newer @ 1..) => return Err(from_a_newer_release(newer)),
        _ => return Err(damaged()),
    }
    let packed = URL_SAFE_NO_PAD.decode(parameter(link, "s").ok_or_else(damaged)?);
    let bytes =
        decompress_to_vec_zlib_with_limit(&packed.map_err(|_| damaged())?, MAX_INFLATED_BYTES)
            .map_err(|error| match error.status {
                TINFLStatus::HasMoreOutput => too_large(),
                _ => damaged(),
            })?;
    let document = scenario_file::read(&String::from_utf8_lossy(&bytes))
        .map_err(|error| Error::new(format!("this link cannot be opened: {}", error.cause)))?;
    Ok(Link::Document(Box::new(document)))
}

/// Whether this is meant as a link, sound or not, rather than as a file's name or text.
pub fn is_link(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default().trim_start_matches('<');
    ["http://", "https://", "file://", "v=", "preset="].iter().any(|by| first.starts_with(by))
        || first.contains("#v=")
        || first.contains("#preset=")
}

/// The value of one `name=value` of the fragment.
pub fn parameter<'a>(link: &'a str, name: &str) -> Option<&'a str> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    fragment.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}
