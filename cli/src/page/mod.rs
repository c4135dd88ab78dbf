//! The page, which is built into the program: served on loopback, or written out as a site.

mod http;
pub mod site;
pub mod view;

use crate::failure::Failure;

/// A file of the site, by name.
type SiteFile = (&'static str, &'static [u8]);

const INDEX: &str = "index.html";

#[cfg(feature = "page")]
const DEFLATED_MODULE: Option<&[u8]> =
    Some(include_bytes!(concat!(env!("OUT_DIR"), "/structurizer.wasm.zz")));
#[cfg(not(feature = "page"))]
const DEFLATED_MODULE: Option<&[u8]> = None;

#[cfg(feature = "page")]
fn files() -> Result<&'static [SiteFile], Failure> {
    macro_rules! built {
        ($($name:literal),*) => {
            &[$(($name, include_bytes!(concat!(env!("OUT_DIR"), "/", $name)))),*]
        };
    }
    Ok(built!("index.html", "structurizer.wasm", "structurizer.html"))
}

#[cfg(not(feature = "page"))]
fn files() -> Result<&'static [SiteFile], Failure> {
    Err(Failure::Usage("this program was built without its `page` feature".into()))
}
