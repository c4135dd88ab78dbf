//! Enough of HTTP for a browser on this machine: one request for each connection.
//!
//! Each connection has a thread and a time limit, so none that stalls holds up another.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

/// How long a client may be silent before its request is whole.
const READ_LIMIT: Duration = Duration::from_secs(3);
/// How long it may leave an answer unread.
const WRITE_LIMIT: Duration = Duration::from_secs(60);
/// Browsers send the cookies of every other server on this machine too.
const MAX_HEAD: usize = 64 << 10;

pub struct Response {
    pub status: &'static str,
    pub media_type: &'static str,
    pub body: Cow<'static, [u8]>,
    /// The same body, for a client that takes `deflate`. The port may be forwarded over a slow line.
    pub deflated: Option<&'static [u8]>,
}

impl Response {
    pub fn ok(media_type: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { status: "200 OK", media_type, body: body.into(), deflated: None }
    }

    pub fn error(status: &'static str) -> Self {
        Self { status, media_type: "text/plain", body: status.as_bytes().into(), deflated: None }
    }
}

/// Gives the response for a path.
pub type Site<'a> = dyn Fn(&str) -> Response + Sync + 'a;

/// Serves until the program is stopped.
pub fn serve(listener: &TcpListener, site: &Site) -> ! {
    thread::scope(|scope| {
        loop {
            let started = listener.accept().and_then(|(stream, _)| {
                // A client that hangs up early is no reason to stop.
                thread::Builder::new().spawn_scoped(scope, move || _ = converse(stream, site))
            });
            // Files or threads have run out, until some idle connections reach their limit.
            if started.is_err() {
                thread::sleep(Duration::from_millis(50));
            }
        }
    })
}

fn converse(mut stream: TcpStream, site: &Site) -> io::Result<()> {
    stream.set_read_timeout(Some(READ_LIMIT))?;
    stream.set_write_timeout(Some(WRITE_LIMIT))?;
    stream.set_nodelay(true)?;
    let (mut head, mut chunk) = (Vec::new(), [0; 4096]);
    while head.len() < MAX_HEAD {
        let count @ 1.. = stream.read(&mut chunk)? else { return Ok(()) };
        head.extend(&chunk[..count]);
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&head) {
            Ok(httparse::Status::Partial) => {}
            Ok(_) => return send(stream, &answer(&request, site), request.method != Some("HEAD")),
            Err(_) => break,
        }
    }
    send(stream, &Response::error("400 Bad Request"), true)
}

fn answer(request: &httparse::Request, site: &Site) -> Response {
    let header = |name| request.headers.iter().find(|it| it.name.eq_ignore_ascii_case(name));
    let name = header("Host").and_then(|host| host.value.split(|&byte| byte == b':').next());
    let takes_deflate = header("Accept-Encoding").is_some_and(|encodings| {
        encodings.value.split(|&byte| byte == b',').any(|it| it.trim_ascii() == b"deflate")
    });
    // Another site can point its own name at 127.0.0.1 to read the file; its requests carry that name.
    if !matches!(name, Some(b"127.0.0.1" | b"localhost")) {
        return Response::error("403 Forbidden");
    }
    match (request.method, request.path.and_then(|target| target.split('?').next())) {
        (Some("GET" | "HEAD"), Some(path)) => {
            let response = site(path);
            Response { deflated: response.deflated.filter(|_| takes_deflate), ..response }
        }
        _ => Response::error("501 Not Implemented"),
    }
}

fn send(mut stream: TcpStream, response: &Response, has_body: bool) -> io::Result<()> {
    let Response { status, media_type, body, deflated } = response;
    let (encoding, body) =
        deflated.map_or(("", &**body), |body| ("Content-Encoding: deflate\r\n", body));
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\n\
         {encoding}Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes())?;
    stream.write_all(if has_body { body } else { &[] })
}

#[test]
fn stalled_clients_hold_up_no_other() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let site = |path: &str| Response::ok("", vec![b'x'; if path == "/big" { 64 << 20 } else { 3 }]);
    thread::spawn(move || serve(&listener, &site));
    let ask = |request: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    };
    let reply = |request| io::read_to_string(ask(request)).unwrap();

    let _stalled = ask("GET /big HTTP/1.1\r\nHost: localhost\r\n\r\n");
    let _idle = Vec::from_iter((0..50).map(|_| ask("GET /")));
    assert!(reply("GET /?a HTTP/1.1\r\nhost: 127.0.0.1:1\r\n\r\n").ends_with("\r\n\r\nxxx"));
    assert!(reply("HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n").ends_with("close\r\n\r\n"));
    assert!(reply("GET / HTTP/1.1\r\nHost: example.test\r\n\r\n").starts_with("HTTP/1.1 403"));
    assert!(reply("\x01\r\n\r\n").starts_with("HTTP/1.1 400"));
}
