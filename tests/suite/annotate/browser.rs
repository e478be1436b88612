//! Headless Chromium, driven with real mouse and key events over the DevTools protocol's pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Sandbox;

const PATIENCE: Duration = Duration::from_secs(180);

/// Without the last three, Chromium calls home as it starts.
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --remote-debugging-pipe \
    --window-size=1400,700 --disable-background-networking --disable-component-update --disable-sync";

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    sent: u64,
    session: Value,
    /// What the browser has reported unasked.
    events: Vec<Value>,
}

impl Browser {
    /// Opens a file of the sandbox, and waits until its scripts have run.
    pub fn open(sandbox: &Sandbox, page: &str) -> Self {
        // The protocol is on descriptors 3 and 4.
        let mut command = sandbox.command("sh");
        command.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 </dev/null >chromium.log 2>&1", "sh"]);
        command.args(FLAGS.split(' ')).arg("--user-data-dir=profile");
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let mut messages =
                output.split(0).map_while(|it| serde_json::from_slice(&it.ok()?).ok());
            messages.try_for_each(|message| sender.send(message))
        });
        let mut this =
            Self { process, messages, sent: 0, session: Value::Null, events: Vec::new() };
        let target = this.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        this.session = this.call("Target.attachToTarget", attach)["sessionId"].take();
        for domain in ["Page", "Runtime", "Network", "Log"] {
            this.call(&format!("{domain}.enable"), json!({}));
        }
        this.load(
            "Page.navigate",
            json!({ "url": format!("file://{}", sandbox.path(page).display()) }),
        );
        this
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    fn load(&mut self, method: &str, parameters: Value) {
        self.events.clear();
        self.call(method, parameters);
        while self.events("Page.loadEventFired").is_empty() {
            let event = self.receive();
            self.events.push(event);
        }
    }

    fn receive(&mut self) -> Value {
        self.messages.recv_timeout(PATIENCE).expect("chromium is installed, and answers")
    }

    fn events(&self, method: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["method"] == method).collect()
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.sent += 1;
        let mut request = json!({ "id": self.sent, "method": method, "params": parameters });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{request}\0").as_bytes()).expect("chromium is installed");
        loop {
            let mut message = self.receive();
            if message["id"] == self.sent {
                assert_eq!(message["error"], Value::Null, "{method}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// The value of `expression`, once the page has drawn what is pending.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let expression = format!("new Promise(requestAnimationFrame).then(() => {expression})");
        let request =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", request);
        assert_eq!(answer["exceptionDetails"], Value::Null);
        answer["result"]["value"].take()
    }

    /// The text of each element that `selector` finds, one to a line, with single spaces.
    pub fn text(&mut self, selector: &str) -> String {
        let script = format!("({})({})", include_str!("text.js"), json!(selector));
        self.evaluate(&script).as_str().unwrap().to_owned()
    }

    /// Moves the mouse to the first character of `text`, in the first row of `pane` that has it.
    pub fn point_at(&mut self, pane: &str, text: &str) -> Value {
        let mut event = self.evaluate(&format!(
            "({})({}, {})",
            include_str!("locate.js"),
            json!(pane),
            json!(text)
        ));
        event["type"] = "mouseMoved".into();
        self.call("Input.dispatchMouseEvent", event.clone());
        event
    }

    pub fn click(&mut self, pane: &str, text: &str) {
        let at = self.point_at(pane, text);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": at["x"], "y": at["y"], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Moves the mouse between two points with its button down.
    pub fn drag(&mut self, from: &Value, to: &Value) {
        for (kind, at) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            let event = json!({ "type": kind, "x": at["x"], "y": at["y"], "button": "left", "buttons": 1, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses each of `keys`, which are split at spaces.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let code = if key == "Tab" { 9 } else { 0 };
            for kind in ["rawKeyDown", "keyUp"] {
                let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code });
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// Checks that the page raised no error, opened no dialog, and loaded nothing but itself.
    pub fn close(self) {
        for method in ["Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"]
        {
            assert_eq!(self.events(method), Vec::<&Value>::new());
        }
        assert_eq!(self.events("Network.requestWillBeSent").len(), 1);
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe closes, and takes its helper processes with it.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
