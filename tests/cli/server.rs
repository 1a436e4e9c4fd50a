//! An HTTP server on a loopback port, for `call` to talk to.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// Starts a server that lasts until the test process ends, and gives its URL. `reply` gets each request's path.
pub fn start(reply: impl Fn(&str, &mut TcpStream) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            reply(head[0].split(' ').nth(1).unwrap(), &mut stream);
        }
    });
    url
}

/// A client may hang up early, which is no failure of the server.
pub fn send(stream: &mut TcpStream, status: u16, body: &[u8]) {
    let head = format!(
        "HTTP/1.1 {status} Status\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    let _ = stream.write_all(&[head.as_bytes(), body].concat());
}

/// A static host that logs the size of each reply.
pub struct Host {
    pub url: String,
    sizes: Arc<Mutex<Vec<usize>>>,
}

impl Host {
    /// A missing file gets an HTML page with the status `missing`.
    pub fn new(folder: PathBuf, missing: u16) -> Self {
        let sizes = Arc::<Mutex<Vec<usize>>>::default();
        let log = sizes.clone();
        let url = start(move |path, stream| {
            let file = std::fs::read(folder.join(&path[1..]));
            let (status, body) =
                file.map_or((missing, b"<!doctype html>".to_vec()), |body| (200, body));
            log.lock().unwrap().push(body.len());
            send(stream, status, &body);
        });
        Self { url, sizes }
    }

    /// The replies and their bytes since this was last asked.
    pub fn traffic(&self) -> (usize, usize) {
        let sizes = std::mem::take(&mut *self.sizes.lock().unwrap());
        (sizes.len(), sizes.iter().sum())
    }
}
