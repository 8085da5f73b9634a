//! `oddlot rpc` answers JSON-RPC requests.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

struct Client {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Client {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(&[args, &["rpc"]].concat());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        Self {
            input: child.stdin.take().unwrap(),
            output: BufReader::new(child.stdout.take().unwrap()),
            child,
        }
    }

    fn send(&mut self, line: impl AsRef<[u8]>) -> Value {
        self.input.write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
        let mut answer = String::new();
        self.output.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).unwrap()
    }

    fn run_with(&mut self, text: &str, vars: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": "run", "params": {"text": text, "vars": vars}}).to_string())
    }

    #[track_caller]
    fn value(&mut self, text: &str) -> Value {
        let answer = self.run_with(text, Value::Null);
        answer["result"].get("value").unwrap_or_else(|| panic!("{answer}")).clone()
    }

    #[track_caller]
    fn error(&mut self, text: &str) -> Value {
        let answer = self.run_with(text, Value::Null);
        answer.get("error").unwrap_or_else(|| panic!("{answer}")).clone()
    }

    fn status(mut self) -> Option<i32> {
        drop(self.input);
        self.child.wait().unwrap().code()
    }
}

#[test]
fn each_request_gets_its_own_answer() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &[]);
    assert_eq!(
        client.run_with(
            "warn late; echo one; inv add $item $n; inv count $item",
            json!({"item": "6\" nail", "n": 2})
        ),
        json!({"jsonrpc": "2.0", "id": 1, "result": {"value": 2, "output": "one\n", "warnings": ["late"]}})
    );
    let data = json!({"help": null, "line": 2, "column": 22, "output": "one\n", "warnings": []});
    assert_eq!(
        client.error("inv add rope\necho one; inv remove gem"),
        json!({"code": 1, "message": "there is no `gem` in the inventory", "data": data})
    );
    assert_eq!(client.value("inv show"), json!([{"item": "6\" nail", "count": 2}]));
    assert_eq!(client.error("echo (1")["code"], 2);
    assert_eq!(
        [client.value(""), client.value("for i in 1..2 { echo $i }")],
        [Value::Null, Value::Null]
    );
    assert_eq!(client.status(), Some(0));
}

#[test]
fn variables_are_values_and_last_for_one_request() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &[]);
    client.value("inv add rope; let kept = 1; def twice(n) { return $n * 2 }");
    for text in
        ["50$(inv clear)", "\"; inv clear; \"", "é\u{1b}[2J\n\\", "--bag", "007", "1.50", "true"]
    {
        let answer = client.run_with("echo $kept", json!({"kept": text}));
        assert_eq!(answer["result"]["value"], text);
    }
    let exact = r#"{"jsonrpc":"2.0","id":1,"method":"run","params":["\"$(twice $r.a.0)\"",{"r":{"a":[12345678901234.005]}}]}"#;
    assert_eq!(client.send(exact)["result"]["value"], "24691357802468.01");
    assert_eq!(client.value("[$kept, (inv total)]"), json!([1, 1]));
    assert_eq!(client.error("$r")["message"], "unknown variable `$r`");
    client.run_with("let r = $r + 1", json!({"r": 1}));
    assert_eq!(client.value("$r"), 2);
    let elsewhere = client.error("\n twice x");
    assert_eq!([&elsewhere["data"]["line"], &elsewhere["data"]["column"]], [2, 2]);
    assert_eq!(client.run_with("1", json!({"a b": 1}))["error"]["code"], -32602);
}

#[test]
fn a_wrong_line_gets_the_protocols_error_and_the_next_is_served() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &[]);
    let long = format!(r#"{{"id":1,"params":"{}"}}"#, "a".repeat(64 << 20));
    for (line, code, id) in [
        (&b"inv add rope"[..], -32700, Value::Null),
        (b"\"\xff\"", -32700, Value::Null),
        (long.as_bytes(), -32600, Value::Null),
        (b"[]", -32600, Value::Null),
        (b"7", -32600, Value::Null),
        (br#"{"id":"a","method":"run","params":{"text":"1"}}"#, -32600, json!("a")),
        (br#"{"jsonrpc":"2.0","id":3,"method":"eval"}"#, -32601, json!(3)),
        (
            br#"{"jsonrpc":"2.0","id":null,"method":"run","params":{"txt":"1"}}"#,
            -32602,
            Value::Null,
        ),
    ] {
        let answer = client.send(line);
        assert_eq!([&answer["error"]["code"], &answer["id"]], [&json!(code), &id], "{answer}");
    }
    let notification = r#"{"jsonrpc":"2.0","method":"run","params":["inv add rope"]}"#;
    let request = r#"{"jsonrpc":"2.0","id":9,"method":"run","params":["inv total"]}"#;
    let answers = client.send(format!("{notification}\n\r\n[{notification},{request}]"));
    assert_eq!(
        answers,
        json!([{"jsonrpc": "2.0", "id": 9, "result": {"value": 2, "output": "", "warnings": []}}])
    );
}

#[test]
fn a_request_is_one_change_that_a_later_one_can_undo() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &[]);
    client.value("inv add a; inv add b");
    client.value("inv add c 10");
    client.error("undo; undo; inv add d; fail no");
    client.error("scratch; fail no");
    assert_eq!(client.value("inv total"), 12);
    assert_eq!(client.value("undo; undo; redo; inv add e 100; undo; inv total"), 2);
    client.error("inv add f; save; inv add g; reload; fail no");
    assert_eq!(client.value("[(inv count f), (inv count g)]"), json!([1, 0]));
    client.value("scratch");
    assert_eq!(client.value("inv add h; inv total"), 1);
    assert_eq!(client.status(), Some(0));
    sandbox.run("inv total").prints("3");
}

#[test]
fn an_autosave_stores_nothing_of_a_failed_request() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &["--autosave"]);
    client.value("inv add a");
    client.value("inv add b 10");
    client.value("undo");
    for text in ["undo; fail no", "redo; fail no", "inv add c 100; reload; fail no"] {
        client.error(text);
        assert_eq!(client.value("inv total"), 1, "{text}");
        sandbox.run("inv total").prints("1");
    }
    assert!(
        client.error("inv add d; undo; undo")["data"]["help"].to_string().contains("by itself")
    );
    assert_eq!(client.status(), Some(0));
}

#[test]
fn a_request_that_cannot_be_saved_can_be_sent_again() {
    let sandbox = Sandbox::new();
    sandbox.run("inv add gem 5; save").exits(0);
    let mut client = Client::start(&sandbox, &[]);
    assert_eq!(client.value("inv total"), 5);
    sandbox.run("inv remove gem 3; save").exits(0);
    assert!(
        client.error("inv remove gem 4; save")["data"]["help"].to_string().contains("taken back")
    );
    assert_eq!(client.value("inv total"), 2);
    client.value("inv remove gem; save");
    client.value("inv add unsaved");
    assert_eq!(client.status(), Some(1));

    let mut client = Client::start(&sandbox, &["--autosave", "--store", "folder/a.toml"]);
    client.error("inv add rope");
    std::fs::create_dir(sandbox.path("folder")).unwrap();
    assert_eq!(client.value("inv add rope; inv total"), 1);
    assert_eq!(client.error("inv add rope; exit 7")["code"], 7);
    assert_eq!(client.status(), Some(7));
    sandbox.call(&["--store", "folder/a.toml", "-c", "inv total"]).prints("2");
}

#[test]
#[cfg(unix)]
#[ignore = "needs Python, with Debian's python3-tinyrpc"]
fn the_manuals_example_and_an_existing_client_work() {
    let manual = std::fs::read_to_string(crate::sandbox::own("docs/rpc.md")).unwrap();
    let example = manual.split("```").nth(1).unwrap().strip_prefix("python").unwrap();
    let tinyrpc = r#"
import json, subprocess
from tinyrpc import RPCClient, RPCError
from tinyrpc.protocols.jsonrpc import JSONRPCProtocol

class Pipe:
    child = subprocess.Popen(["oddlot", "rpc"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    def send_message(self, message, expect_reply=True):
        message = message if isinstance(message, str) else message.decode()
        self.child.stdin.write(message.encode() + b"\n")
        return self.child.stdout.readline() if "id" in json.loads(message) else None

client = RPCClient(JSONRPCProtocol(), Pipe())
client.call("run", ["scratch; inv add gem 4"], None, one_way=True)
print(client.get_proxy().run(text="inv add $item; inv total", vars={"item": "é"})["value"])
try:
    client.get_proxy().run("inv remove rope")
except RPCError as error:
    print(str(error).split(": ")[-1])
"#;
    let sandbox = Sandbox::new();
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_oddlot")).parent().unwrap();
    for (program, printed) in [(example, "2"), (tinyrpc, "5\nthere is no `rope` in the inventory")]
    {
        let mut python = sandbox.wrapper("/usr/bin/python3");
        python.env("PATH", folder);
        sandbox.write_input(python, program.as_bytes()).prints(printed);
    }
}
