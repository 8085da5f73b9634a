//! Timing programs in turn, in a temporary folder.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub const ODDLOT: &str = env!("CARGO_BIN_EXE_oddlot");

pub struct Run {
    label: String,
    words: Vec<String>,
    input: Option<String>,
    /// Whether each line of the input is sent only once the line before it has been answered.
    awaits_answers: bool,
    /// Text that the output must contain, so that a fast wrong answer does not count.
    answer: String,
}

impl Run {
    pub fn new(label: &str, program: &str, args: &[&str], answer: &str) -> Self {
        let words = [&[program], args].concat().into_iter().map(String::from).collect();
        Self {
            label: label.into(),
            words,
            input: None,
            awaits_answers: false,
            answer: answer.into(),
        }
    }

    pub fn oddlot(label: &str, args: &[&str], answer: &str) -> Self {
        Self::new(label, ODDLOT, args, answer)
    }

    pub fn reading(self, file: &str) -> Self {
        Self { input: Some(file.into()), ..self }
    }

    pub fn conversing(self, file: &str) -> Self {
        Self { awaits_answers: true, ..self.reading(file) }
    }

    pub fn on_one_core(mut self) -> Self {
        self.words.splice(..0, ["taskset", "-c", "0"].map(String::from));
        self
    }
}

/// Sends each line of `questions`, and reads one line in answer before it sends the next.
fn converse(command: &mut Command, questions: File) -> io::Result<Output> {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap());
    let mut stdout = Vec::new();
    for question in BufReader::new(questions).lines() {
        input.write_all((question? + "\n").as_bytes())?;
        answers.read_until(b'\n', &mut stdout)?;
    }
    drop(input);
    Ok(Output { stdout, ..child.wait_with_output()? })
}

pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, contents: &str) {
        std::fs::write(self.0.path().join(name), contents).unwrap();
    }

    pub fn output(&self, program: &str, args: &[&str]) -> String {
        self.once(&Run::new("set-up", program, args, ""), &[]).1
    }

    fn once(&self, run: &Run, wrapper: &[&str]) -> (Duration, String) {
        let mut words = wrapper.iter().copied().chain(run.words.iter().map(String::as_str));
        let program = words.next().unwrap();
        let input = run.input.as_ref().map(|file| File::open(self.0.path().join(file)).unwrap());
        let mut command = Command::new(program);
        command.args(words).current_dir(self.0.path());
        // Cargo's search path for libraries would slow the start of every program.
        command.env_remove("ODDLOT_STORE").env_remove("LD_LIBRARY_PATH");
        let start = Instant::now();
        let output = match input {
            Some(questions) if run.awaits_answers => converse(&mut command, questions),
            _ => command.stdin(input.map_or(Stdio::null(), Stdio::from)).output(),
        };
        let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        let time = start.elapsed();
        let printed = String::from_utf8(output.stdout).unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && printed.contains(&run.answer),
            "{}: {errors}",
            run.label
        );
        (time, printed)
    }

    /// Times the runs, and prints a row for each. One untimed round under GNU time measures memory.
    /// Then the runs take turns for `rounds` rounds. Returns each run's median time in
    /// milliseconds.
    pub fn compare(&self, rounds: usize, runs: impl IntoIterator<Item = Run>) -> Vec<f64> {
        let kilobytes = |run: &Run| {
            self.once(run, &["time", "-f", "%M", "-o", "memory"]);
            std::fs::read_to_string(self.0.path().join("memory"))
                .unwrap()
                .trim()
                .parse::<f64>()
                .unwrap()
        };
        let mut rows: Vec<_> =
            runs.into_iter().map(|run| (kilobytes(&run), run, Vec::new())).collect();
        for _ in 0..rounds {
            for (_, run, times) in &mut rows {
                times.push(self.once(run, &[]).0);
            }
        }
        let mut medians = Vec::new();
        for (kilobytes, run, mut times) in rows {
            times.sort();
            let ms = times[rounds / 2].as_secs_f64() * 1000.0;
            let ratio = medians.first().map_or(String::new(), |first: &f64| {
                format!("{:.*}", if ms < first / 50.0 { 4 } else { 2 }, ms / first)
            });
            medians.push(ms);
            let megabytes = kilobytes * 1024.0 / 1e6;
            println!(
                "| {} | {ms:.*} ms | {megabytes:.0} MB | {ratio} |",
                run.label,
                usize::from(ms < 100.0)
            );
        }
        medians
    }
}
