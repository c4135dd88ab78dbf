//! The page, which is built into the program: served on loopback, or written out as a site.

use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::path::Path;
use tiny_http::{Header, Request, Response, ResponseBox, Server};

const INDEX: &str = include_str!(concat!(env!("OUT_DIR"), "/index.html"));
const PAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/structurizer.wasm"));
const ONE_FILE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/structurizer.html"));

/// A file for the page to open.
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Writes the static site and the one-file page into `folder`.
pub fn write_site(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("index.html"), INDEX)?;
    std::fs::write(folder.join("structurizer.wasm"), PAGE)?;
    std::fs::write(folder.join("structurizer.html"), ONE_FILE)
}

/// Prints the page's address, then serves it until the program is stopped. Port 0 is any free one.
pub fn serve(input: Option<Input>, port: u16) -> io::Result<()> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(io::Error::other)?;
    writeln!(io::stdout(), "http://{}/", server.server_addr())?;
    let index = match &input {
        Some(input) => index_opening(&input.name),
        None => INDEX.into(),
    };
    for request in server.incoming_requests() {
        let path = request.url().split('?').next();
        let response = match (path, &input) {
            _ if !is_for_loopback(&request) => Response::empty(403).boxed(),
            (Some("/" | "/index.html"), _) => file(index.as_bytes(), "text/html; charset=utf-8"),
            (Some("/structurizer.wasm"), _) => file(PAGE, "application/wasm"),
            (Some("/input"), Some(input)) => file(&input.bytes, "application/octet-stream"),
            _ => Response::empty(404).boxed(),
        };
        // A browser that hangs up early is no reason to stop.
        request.respond(response).ok();
    }
    Ok(())
}

/// The page, told to fetch `input` and to call it `name`.
fn index_opening(name: &str) -> String {
    let name = name.replace('&', "&amp;").replace('"', "&quot;");
    INDEX.replacen("<body ", &format!("<body data-input=\"{name}\" "), 1)
}

/// Another site can point its own name at 127.0.0.1 to read the file; its requests carry that name.
fn is_for_loopback(request: &Request) -> bool {
    let host = request.headers().iter().find(|header| header.field.equiv("Host"));
    let name = host.and_then(|host| host.value.as_str().split(':').next());
    matches!(name, Some("127.0.0.1" | "localhost"))
}

fn file(bytes: &[u8], media_type: &str) -> ResponseBox {
    let header = |name, value| Header::from_bytes(name, value).expect("headers are ASCII");
    Response::from_data(bytes)
        .with_header(header("Content-Type", media_type))
        .with_header(header("Cache-Control", "no-store"))
        .with_header(header("X-Content-Type-Options", "nosniff"))
        .boxed()
}
