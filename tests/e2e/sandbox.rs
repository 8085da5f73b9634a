//! These helpers run the program in a temporary folder and check its output and status.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Output, Stdio};
use tempfile::TempDir;

pub const TODAY: &str = "2026-06-01";

/// Returns the path of a file or folder of the repository.
pub fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs a script on empty state.
#[track_caller]
pub fn run(script: &str) -> Outcome {
    Sandbox::new().run(script)
}

pub struct Sandbox {
    folder: TempDir,
    home: TempDir,
    pub store: Option<String>,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), home: TempDir::new().unwrap(), store: None }
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let files = self.folder.path().read_dir().unwrap();
        let mut names: Vec<_> =
            files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Returns the name and the bytes of each file.
    pub fn contents(&self) -> Vec<(String, Vec<u8>)> {
        let read = |name: String| (name.clone(), std::fs::read(self.path(&name)).unwrap());
        self.files().into_iter().map(read).collect()
    }

    /// Returns the folder where the program keeps history and unsaved work.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.wrapper(env!("CARGO_BIN_EXE_oddlot"));
        command.args(["--today", TODAY]).args(args);
        command
    }

    /// Prepares another program, such as a shell, to run in the sandbox's folder and environment.
    pub fn wrapper(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env("ODDLOT_HOME", self.home());
        command.env("ODDLOT_STORE", self.store.as_deref().unwrap_or("")).env_remove("NO_COLOR");
        command
    }

    pub fn call(&self, args: &[&str]) -> Outcome {
        self.command(args).output().unwrap().into()
    }

    pub fn run(&self, script: &str) -> Outcome {
        self.call(&["-c", script])
    }

    pub fn pipe(&self, args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
        self.write_input(self.command(args), input.as_ref())
    }

    pub fn write_input(&self, mut command: Command, input: &[u8]) -> Outcome {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // The program may rightly stop reading.
            scope.spawn(move || _ = stdin.write_all(input));
            child.wait_with_output().unwrap().into()
        })
    }

    /// Starts oddlot with `--keep-going`, so that a test can send it statements one at a time.
    pub fn talk(&self, args: &[&str]) -> Talk {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = self.command(&[args, &["--keep-going"]].concat());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        Talk { input: child.stdin.take().unwrap(), output: BufReader::new(reader), child }
    }
}

pub struct Talk {
    child: Child,
    input: ChildStdin,
    output: BufReader<std::io::PipeReader>,
}

impl Talk {
    /// Runs the statements and returns all that they print, errors included.
    pub fn say(&mut self, statements: &str) -> String {
        const OVER: &str = "(over)\n";
        writeln!(self.input, "{statements}\necho '(over)'").unwrap();
        let mut reply = String::new();
        while !reply.ends_with(OVER) {
            assert_ne!(self.output.read_line(&mut reply).unwrap(), 0, "it ended after: {reply}");
        }
        reply[..reply.len() - OVER.len()].trim_end().into()
    }

    #[track_caller]
    pub fn expect(&mut self, statements: &str, reply: &str) {
        assert_eq!(self.say(statements), reply, "{statements}");
    }

    #[track_caller]
    pub fn expect_error(&mut self, statements: &str, parts: &[&str]) {
        let reply = self.say(statements);
        assert!(
            reply.starts_with("error") && parts.iter().all(|part| reply.contains(part)),
            "{reply}"
        );
    }
}

impl Drop for Talk {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks that standard output is exactly these lines.
    #[track_caller]
    pub fn shows(self, lines: &str) -> Self {
        let end = if lines.is_empty() || lines.ends_with('\n') { "" } else { "\n" };
        assert_eq!(self.stdout, lines.to_owned() + end, "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, lines: &str) -> Self {
        self.exits(0).shows(lines)
    }

    /// Checks that standard error contains `part`.
    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.stderr.contains(part), "wanted {part:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn quietly(self) -> Self {
        assert_eq!(self.stderr, "");
        self
    }

    #[track_caller]
    pub fn fails(self, part: &str) -> Self {
        self.exits(1).says(part)
    }
}
