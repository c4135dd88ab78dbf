//! `structurize view`: serves the page on loopback, with a file open.

use super::http::{self, Response};
use super::{DEFLATED_MODULE, INDEX, SiteFile};
use crate::console;
use crate::failure::Failure;
use crate::headers::Preprocessor;
use crate::input::Input;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

/// A browser keeps the user's texts by address, so the port should be the same each time.
const USUAL_PORT: u16 = 8437;
/// How many ports from there on are tried, before any free one.
const PORTS: u16 = 10;

const HTML: &str = "text/html; charset=utf-8";

#[derive(clap::Args)]
pub struct Options {
    /// A file to open in it, or - for standard input
    file: Option<PathBuf>,
    /// The port; 0 takes any free one [default: 8437, or the next that is free]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    preprocessor: Preprocessor,
}

/// Prints the page's address, then serves it until the program is stopped.
pub fn run(options: &Options) -> Result<(), Failure> {
    let files = super::files()?;
    let input = options.file.as_deref().map(Input::load).transpose()?;
    let listener = options.port.map_or_else(|| listen_from(USUAL_PORT), listen)?;
    // Nobody would learn the address, so here even a closed pipe is a failure.
    writeln!(io::stdout(), "http://{}/", listener.local_addr()?)
        .map_err(|error| io::Error::other(format!("cannot print the address: {error}")))?;
    http::serve(&listener, &|path| respond(path, files, input.as_ref(), &options.preprocessor))
}

fn listen(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| io::Error::other(format!("cannot serve on port {port}: {error}")))
}

fn listen_from(usual: u16) -> io::Result<TcpListener> {
    listen(usual).or_else(|_| {
        console::say(&format!(
            "note: port {usual} is taken, so the texts that the page kept there will not show."
        ));
        let mut next = (1..PORTS).filter_map(|step| usual.checked_add(step));
        next.find_map(|port| listen(port).ok()).map_or_else(|| listen(0), Ok)
    })
}

fn respond(
    path: &str,
    files: &[SiteFile],
    input: Option<&Input>,
    given: &Preprocessor,
) -> Response {
    let name = if path == "/" { INDEX } else { path.trim_start_matches('/') };
    let built = files.iter().find(|file| file.0 == name).map(|file| file.1);
    match (name, built, input) {
        (INDEX, Some(page), Some(input)) => Response::ok(HTML, opening(page, &input.name)),
        (_, Some(module), _) if name.ends_with(".wasm") => {
            Response { deflated: DEFLATED_MODULE, ..Response::ok("application/wasm", module) }
        }
        (_, Some(page), _) => Response::ok(HTML, page),
        ("input", _, Some(input)) => match input.reload() {
            Ok(input) => Response::ok("application/octet-stream", input.bytes),
            Err(failure) => {
                failure.report();
                Response::error("404 Not Found")
            }
        },
        ("preprocessor", _, Some(input)) => {
            Response::ok("application/json", preprocessor(input, given))
        }
        _ => Response::error("404 Not Found"),
    }
}

/// The macros of `-D` and the headers that the file includes now, which the page cannot look for.
fn preprocessor(input: &Input, given: &Preprocessor) -> Vec<u8> {
    let macros = Vec::from_iter(given.defines.iter().map(ToString::to_string));
    let headers = Vec::from_iter(input.reload().into_iter().flat_map(|input| input.headers(given)));
    serde_json::json!({ "macros": macros, "headers": headers }).to_string().into()
}

/// The page, told to fetch `input` and to call it `name`.
fn opening(page: &[u8], name: &str) -> Vec<u8> {
    let name = name.replace('&', "&amp;").replace('"', "&quot;");
    let body = format!("<body data-input=\"{name}\" ");
    String::from_utf8_lossy(page).replacen("<body ", &body, 1).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_that_is_taken_gives_way_to_another() {
        let taken = listen(0).unwrap();
        let port = taken.local_addr().unwrap().port();
        assert!(listen(port).is_err());
        assert_ne!(listen_from(port).unwrap().local_addr().unwrap().port(), port);
    }

    #[test]
    fn each_load_sees_the_file_as_it_is_then() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let input = Input::load(file.path()).unwrap();
        let given = Preprocessor { defines: Vec::new(), include_folders: Vec::new() };
        let load = || respond("/input", &[], Some(&input), &given);
        std::fs::write(&file, "a -> b").unwrap();
        assert_eq!(&*load().body, b"a -> b");
        file.close().unwrap();
        assert_eq!(load().status, "404 Not Found");
    }

    #[test]
    fn the_page_gets_the_macros_and_only_the_headers_that_are_included() {
        let folder = tempfile::tempdir().unwrap();
        let [main, header, other] = ["main.c", "a.h", "b.h"].map(|name| folder.path().join(name));
        std::fs::write(&main, "#if A\n#include \"a.h\"\n#endif\nvoid f() { g(); }\n").unwrap();
        [&header, &other].into_iter().for_each(|path| std::fs::write(path, ";").unwrap());
        let given =
            Preprocessor { defines: vec!["A".parse().unwrap()], include_folders: Vec::new() };
        let sent = preprocessor(&Input::load(&main).unwrap(), &given);
        let expected = serde_json::json!({ "macros": ["A"], "headers": [[header, b";"]] });
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&sent).unwrap(), expected);
    }
}
