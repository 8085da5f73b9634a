//! The language server answers the requests that an editor sends.

use crate::sandbox::Sandbox;
use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

const LIBRARY: &str = "# Adds one.\ndef restock(item) { inv add $item }\n";

struct Editor {
    sandbox: Sandbox,
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// This map holds the latest diagnostics for each URI.
    diagnostics: HashMap<String, Value>,
}

impl Editor {
    fn start(sandbox: Sandbox) -> Self {
        Self::reading("markdown", sandbox)
    }

    fn reading(format: &str, sandbox: Sandbox) -> Self {
        let mut command = sandbox.command(&["lsp", "--stdio", "--clientProcessId=1"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = server.stdin.take().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { sandbox, server, input, output, diagnostics: HashMap::new() };
        let hover = json!({"hover": {"contentFormat": [format]}});
        editor.ask("initialize", json!({"capabilities": {"textDocument": hover}})).unwrap();
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, file: &str) -> String {
        let path = self.sandbox.path(file).to_str().unwrap().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/').replace(' ', "%20"))
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let request = Request::new(1.into(), method.into(), params);
        Message::from(request).write(&mut self.input).unwrap();
        loop {
            match Message::read(&mut self.output).unwrap().unwrap() {
                Message::Response(response) => return response.response_result,
                Message::Notification(Notification { params, .. }) => {
                    let uri = params["uri"].as_str().unwrap().into();
                    self.diagnostics.insert(uri, params["diagnostics"].clone());
                }
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    fn open(&mut self, file: &str, text: &str) {
        let item =
            json!({"uri": self.uri(file), "languageId": "oddlot", "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": item}));
    }

    fn change(&mut self, file: &str, change: Value) {
        let document = json!({"uri": self.uri(file), "version": 2});
        let params = json!({"textDocument": document, "contentChanges": [change]});
        self.tell("textDocument/didChange", params);
    }

    fn at(&mut self, question: &str, file: &str, line: u32, character: u32) -> Value {
        let position = json!({"line": line, "character": character});
        let params = json!({"textDocument": {"uri": self.uri(file)}, "position": position});
        self.ask(&format!("textDocument/{question}"), params).unwrap()
    }

    /// Returns the range, the severity and the first line of the message of each problem in `file`.
    fn problems(&mut self, file: &str) -> Vec<(Value, i64, String)> {
        self.at("hover", file, 0, 0);
        let mut problems = Vec::new();
        for found in self.diagnostics[&self.uri(file)].as_array().unwrap() {
            let message = found["message"].as_str().unwrap().lines().next().unwrap();
            let severity = found["severity"].as_i64().unwrap();
            problems.push((found["range"].clone(), severity, message.into()));
        }
        problems
    }

    fn leave(mut self) -> (Option<i32>, Sandbox) {
        self.tell("exit", Value::Null);
        (self.server.wait().unwrap().code(), self.sandbox)
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn problems_are_placed_in_utf16_and_follow_changes() {
    let mut editor = Editor::start(Sandbox::new());
    editor.open("a.cmd", "let gold = 1\r\necho \"é😀\" $glod\recho `a`\n");
    let unknown = (range(1, 11, 16), 1, "unknown variable `$glod`".into());
    let column = (range(2, 5, 8), 1, "backticks name a column, and none can stand here".into());
    assert_eq!(editor.problems("a.cmd"), [unknown, column.clone()]);
    editor.change("a.cmd", json!({"range": range(1, 12, 16), "text": "gold"}));
    assert_eq!(editor.problems("a.cmd"), [column]);
    editor.change("a.cmd", json!({"text": "let = 1\nif true {"}));
    let nameless = (range(0, 4, 5), 1, "expected a variable name, found `=`".into());
    assert_eq!(editor.problems("a.cmd"), [nameless]);
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("a.cmd")}}));
    assert_eq!(editor.problems("a.cmd"), []);
}

#[test]
fn a_script_that_is_run_lends_its_names_and_its_problems() {
    let mut editor = Editor::start(Sandbox::new().with("job/my lib.cmd", LIBRARY));
    editor.open("job/a.cmd", "run 'my lib.cmd'\nrestock rope\necho (rest");
    let place = |range| json!({"uri": editor.uri("job/my lib.cmd"), "range": range});
    let [procedure, file] = [range(1, 4, 11), range(0, 0, 0)].map(place);
    assert_eq!(editor.at("definition", "job/a.cmd", 1, 3), procedure);
    assert_eq!(editor.at("definition", "job/a.cmd", 0, 8), file);
    assert_eq!(editor.at("completion", "job/a.cmd", 2, 10)["items"][0]["label"], "restock");
    assert_eq!(editor.at("completion", "job/a.cmd", 0, 7)["items"][0]["label"], "my lib.cmd");
    let hover = editor.at("hover", "job/a.cmd", 1, 0);
    assert_eq!(hover["contents"]["value"], "```oddlot\n# Adds one.\ndef restock(item)\n```");

    editor.change("job/a.cmd", json!({"text": "run 'my lib.cmd'\nrestock rope"}));
    assert_eq!(editor.problems("job/a.cmd"), []);
    editor.open("job/my lib.cmd", "def restock(item) {\n  inv add $itme\n}");
    let message = "in my lib.cmd, line 2: unknown variable `$itme`";
    assert_eq!(editor.problems("job/a.cmd"), [(range(0, 4, 16), 1, message.into())]);
}

#[test]
fn a_script_that_is_open_counts_before_it_is_saved() {
    let mut editor = Editor::start(Sandbox::new());
    editor.open("a.cmd", "let cost = 1\nrun new.cmd\necho $rate");
    assert_eq!(editor.problems("a.cmd").len(), 1);
    editor.open("new.cmd", "let rate = 5");
    assert_eq!(editor.problems("a.cmd"), []);
    assert_eq!(editor.at("definition", "a.cmd", 2, 7)["uri"], editor.uri("new.cmd"));
}

#[test]
fn completion_hover_and_colours_come_from_the_declarations() {
    let mut editor = Editor::start(Sandbox::new());
    editor.open("a.cmd", "echo '😀'; inv rem\nfor car in [] { echo $c }\ninv add a --b # é");
    let command = &editor.at("completion", "a.cmd", 0, 18)["items"][0];
    assert_eq!(command["textEdit"], json!({"range": range(0, 15, 18), "newText": "remove"}));
    assert_eq!(command["detail"], "Take away N of an item, or one");
    let variable = &editor.at("completion", "a.cmd", 1, 23)["items"][0];
    assert_eq!(variable["textEdit"], json!({"range": range(1, 22, 23), "newText": "car"}));
    assert_eq!(editor.at("completion", "a.cmd", 2, 13)["items"][0]["label"], "--bag");

    for (line, character, words, usage) in
        [(2, 5, range(2, 0, 7), "`inv add ITEM"), (1, 1, range(1, 0, 3), "`for NAME in")]
    {
        let hover = editor.at("hover", "a.cmd", line, character);
        assert_eq!(hover["range"], words);
        assert!(hover["contents"]["value"].as_str().unwrap().starts_with(usage), "{hover}");
    }
    assert_eq!(editor.at("hover", "a.cmd", 2, 8), Value::Null);

    editor.change("a.cmd", json!({"text": "echo '😀' $a # é\r\necho \"$(1 +\n 2)\""}));
    let tokens = editor.at("semanticTokens/full", "a.cmd", 0, 0);
    let first_line = [[0, 0, 4, 2, 0], [0, 5, 4, 5, 0], [0, 5, 2, 6, 0], [0, 3, 3, 0, 0]];
    let second_line = [[1, 0, 4, 2, 0], [0, 5, 3, 5, 0], [0, 3, 1, 4, 0], [0, 1, 2, 5, 0]];
    let third_line = [[1, 0, 1, 5, 0], [0, 1, 1, 4, 0], [0, 1, 2, 5, 0]];
    assert_eq!(
        tokens["data"],
        json!([&first_line[..], &second_line, &third_line].concat().concat())
    );
}

#[test]
fn hover_is_plain_for_an_editor_that_reads_no_markdown() {
    let mut editor = Editor::reading("plaintext", Sandbox::new());
    editor.open("a.cmd", "let a = 1; $a");
    let contents = &editor.at("hover", "a.cmd", 0, 12)["contents"];
    assert_eq!(*contents, json!({"kind": "plaintext", "value": "let a = 1; $a\n"}));
}

#[test]
fn nothing_is_run_and_no_store_is_opened() {
    let sandbox = Sandbox::new().with("oddlot.toml", "not a store").with("b.cmd", "1 | write b");
    let mut editor = Editor::start(sandbox);
    editor.open("a.cmd", "run b.cmd; 1 | write a; inv add rope; save; car show ");
    assert_eq!(editor.at("completion", "a.cmd", 0, 99)["items"], json!([]));
    editor.ask("shutdown", Value::Null).unwrap();
    let (status, sandbox) = editor.leave();
    assert_eq!(status, Some(0));
    assert_eq!(sandbox.files(), ["b.cmd", "oddlot.toml"]);
    assert_eq!(sandbox.read("oddlot.toml"), "not a store");
}

#[cfg(unix)]
#[test]
fn a_script_cannot_make_it_read_its_own_input() {
    let mut editor = Editor::start(Sandbox::new());
    editor.open("a.cmd", "run /dev/stdin");
    assert_eq!(editor.problems("a.cmd"), []);
}

#[test]
fn a_wrong_message_is_refused_and_the_server_goes_on() {
    let mut editor = Editor::start(Sandbox::new());
    assert_eq!(editor.ask("textDocument/rename", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.ask("textDocument/hover", json!({})).unwrap_err().code, -32602);
    assert_eq!(editor.at("hover", "unopened.cmd", 0, 0), Value::Null);
    editor.open("a.cmd", "let a = 1; $a");
    assert_eq!(editor.at("definition", "a.cmd", 7, 7)["range"], range(0, 4, 5));
    assert_eq!(editor.leave().0, Some(1));
    let replies = Sandbox::new().pipe(&["lsp"], "Content-Length: 4\r\n\r\n{bad".repeat(2)).stdout;
    assert_eq!(replies.matches(r#""id":null,"error":{"code":-32700"#).count(), 2, "{replies}");
    for garbage in ["echo 1\n".into(), format!("Content-Length: {}\r\n\r\n", usize::MAX)] {
        Sandbox::new().pipe(&["lsp"], garbage).fails("cannot read the editor's message");
    }
}

/// Neovim is set up as the manual describes.
#[cfg(unix)]
#[test]
#[ignore = "needs Neovim"]
fn neovim_is_served() {
    use crate::sandbox::own;
    let manual = std::fs::read_to_string(own("docs/editors.md")).unwrap();
    let setup = manual.split("```").find_map(|block| block.strip_prefix("lua\n")).unwrap();
    let script = "run lib.cmd\nlet gold = 1\necho \"😀\" $glod\n";
    let sandbox =
        Sandbox::new().with("init.lua", setup).with("lib.cmd", LIBRARY).with("main.cmd", script);
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_oddlot")).parent().unwrap();
    let mut neovim = sandbox.wrapper("nvim");
    neovim.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    neovim.env("HOME", sandbox.home());
    neovim.args(["--headless", "-n", "-u", "init.lua", "main.cmd", "-S"]);
    neovim.arg(own("tests/data/neovim.lua"));
    sandbox.write_input(neovim, b"").prints(
        "$glod: unknown variable `$glod`\nrestock\n```oddlot\n# Adds one.\ndef restock(item)\n```\n\
         lib.cmd: restock",
    );
}
