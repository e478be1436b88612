//! The page's main path in headless Firefox, which is driven over its Marionette protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{emit, samples};
use crate::support::{Sandbox, assert_contains};

const PATIENCE: Duration = Duration::from_secs(180);

/// With port 0 Firefox picks one, and writes it in its profile. The rest keep it from calling home.
const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
"#;

/// WebDriver's code for the key.
const ENTER: char = '\u{e007}';

/// Ends the browser if a test fails. Its helper processes end with it.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Firefox {
    connection: BufReader<TcpStream>,
    process: Process,
}

impl Firefox {
    fn open(sandbox: &Sandbox, page: &str) -> Self {
        std::fs::create_dir(sandbox.path("profile")).unwrap();
        sandbox.write("profile/user.js", PREFERENCES);
        let mut command = sandbox.command("firefox-esr");
        command.args(["--headless", "--marionette", "--no-remote", "--profile", "profile"]);
        command.env("HOME", sandbox.path("")).stdout(Stdio::null()).stderr(Stdio::null());
        let process = Process(command.spawn().expect("firefox-esr is installed"));
        let start = Instant::now();
        let port = loop {
            let text = std::fs::read_to_string(sandbox.path("profile/MarionetteActivePort"));
            if let Some(port) = text.ok().and_then(|text| text.trim().parse::<u16>().ok()) {
                break port;
            }
            assert!(start.elapsed() < PATIENCE, "firefox-esr does not start");
            std::thread::sleep(Duration::from_millis(50));
        };
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut this = Self { connection: BufReader::new(stream), process };
        assert_eq!(this.receive()["applicationType"], "gecko");
        this.call("WebDriver:NewSession", json!({}));
        this.call("WebDriver:SetWindowRect", json!({ "width": 1400, "height": 800 }));
        let url = format!("file://{}", sandbox.path(page).display());
        this.call("WebDriver:Navigate", json!({ "url": url }));
        this
    }

    /// A message is its length, a colon and JSON.
    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.connection.read_until(b':', &mut length).unwrap();
        let length = String::from_utf8(length).unwrap().trim_end_matches(':').parse().unwrap();
        let mut message = vec![0; length];
        self.connection.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    fn call(&mut self, command: &str, parameters: Value) -> Value {
        let message = json!([0, 1, command, parameters]).to_string();
        write!(self.connection.get_mut(), "{}:{message}", message.len()).unwrap();
        let mut answer = self.receive();
        assert_eq!(answer[2], Value::Null, "{command}");
        answer[3]["value"].take()
    }

    /// The value of `expression`, once the page has drawn what is pending.
    fn evaluate(&mut self, expression: &str) -> Value {
        let script = format!("return new Promise(requestAnimationFrame).then(() => {expression})");
        self.call("WebDriver:ExecuteScript", json!({ "script": script, "args": [] }))
    }

    fn text(&mut self, selector: &str) -> String {
        let script = format!("({})({})", include_str!("text.js"), json!(selector));
        self.evaluate(&script).as_str().unwrap().to_owned()
    }

    fn act(&mut self, device: &str, actions: Value) {
        let source = json!({ "type": device, "id": device, "actions": actions });
        self.call("WebDriver:PerformActions", json!({ "actions": [source] }));
    }

    fn point_at(&mut self, pane: &str, text: &str) {
        let script = format!("({})({}, {})", include_str!("locate.js"), json!(pane), json!(text));
        let at = self.evaluate(&script);
        let pixel = |axis: &str| at[axis].as_f64().unwrap().round() as i64;
        self.act("pointer", json!([{ "type": "pointerMove", "x": pixel("x"), "y": pixel("y") }]));
    }

    fn click(&mut self) {
        let press = ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        self.act("pointer", json!(press));
    }

    fn type_keys(&mut self, keys: &str) {
        let press = |key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        self.act("key", keys.chars().flat_map(press).collect());
    }

    fn close(mut self) {
        self.call("Marionette:Quit", json!({}));
        self.process.0.wait().unwrap();
    }
}

#[test]
fn the_main_path_works() {
    let sandbox = samples();
    emit(&sandbox, "-O2 --target x86_64 --emit html -o page.html", &["powers.ks"]);
    let mut browser = Firefox::open(&sandbox, "page.html");
    browser.point_at("source", "+ ~i");
    assert_eq!(browser.text("mark"), "sum + ~i");
    assert_contains(&browser.text("#ir .exact"), &["fadd"]);
    assert_contains(&browser.text("#assembly .exact"), &["addsd"]);
    assert_contains(&browser.text("#variables tr"), &["sum line 7 %sum.slot.0 in %xmm1"]);
    assert_contains(&browser.text("#summary"), &["unary~ inlined into squares"]);

    browser.click();
    browser.point_at("source", "* x");
    let background = "getComputedStyle(document.body).backgroundColor";
    let before = browser.evaluate(background);
    browser.evaluate("document.getElementById('theme').click()");
    browser.call("WebDriver:Refresh", json!({}));
    assert_eq!(browser.text("mark"), "sum + ~i");
    assert_ne!(browser.evaluate(background), before);

    browser.type_keys(&format!("/ucomisd{ENTER}"));
    assert_contains(&browser.text("#found"), &["0 in source, 0 in IR, "]);
    assert_eq!(browser.text("mark"), "i < n");
    browser.close();
}
