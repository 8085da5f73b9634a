//! `help` and the reference page, both made from the declarations.

use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::render::{align_left, lines};
use crate::session::parameters::rest;
use crate::session::{Argument, Command, Commands, Completion, Session};
use crate::text;
use textwrap::{WordSeparator, core::Word};

struct Topic(String);

impl Argument for Topic {
    const COMPLETION: Completion = Completion::Command;

    fn from_value(value: &Value) -> Result<Self> {
        String::from_value(value).map(Self)
    }
}

pub fn command() -> Command {
    Command::new("help", "List the commands, explain one, or search for a word")
        .example(
            "help aging",
            "car report  Report value, aging, sales, who owes whom, tax or commission",
        )
        .formatted()
        .takes(rest::<Topic>("COMMAND|WORD", 0))
        .run(|oddlot, topics| {
            let words: Vec<_> = topics.into_iter().map(|Topic(word)| word).collect();
            let help = help(oddlot, &words.join(" "))?;
            Ok(match oddlot.console.screen().width {
                Some(width) => lines(help.lines().map(|line| wrap(line, width))),
                None => help,
            })
        })
}

fn help(oddlot: &Session, topic: &str) -> Result<String> {
    let commands = || oddlot.commands.all().map(|(_, command)| command);
    if topic.is_empty() {
        return Ok(overview(&oddlot.commands));
    } else if let Some(header) = oddlot.procedures().find(|header| header.name == topic) {
        return Ok(header.usage());
    } else if let Some(command) = commands().find(|command| command.name == topic) {
        return Ok(page(command));
    }
    let mut found: Vec<_> = commands().filter(|command| command.group() == Some(topic)).collect();
    if found.is_empty() {
        found = search(&oddlot.commands, topic);
    }
    let Some(width) = found.iter().map(|command| command.name.len()).max() else {
        return Err(Error::new(format!("no help mentions {}", text::quoted(topic)))
            .maybe_help(text::did_you_mean(topic, commands().map(|command| command.name)))
            .help("`help` alone lists the commands"));
    };
    let line =
        |command: &Command| format!("{}  {}", align_left(command.name, width), command.summary);
    Ok(lines(found.into_iter().map(line)))
}

/// Whole words come first, so that `who` does not find every `whole`.
fn search<'a>(commands: &'a Commands, topic: &str) -> Vec<&'a Command> {
    let topic = text::fold(topic);
    let mut by_word = Vec::new();
    let mut by_part = Vec::new();
    for (section, command) in commands.all() {
        let all = [section, &command.usage(), command.summary, command.details].join(" ");
        let all = text::fold(&all);
        let words: Vec<_> = all.split(|c: char| !c.is_alphanumeric()).collect();
        if topic.split(' ').all(|wanted| words.contains(&wanted)) {
            by_word.push(command);
        } else if topic.split(' ').all(|wanted| all.contains(wanted)) {
            by_part.push(command);
        }
    }
    if by_word.is_empty() { by_part } else { by_word }
}

fn sections(commands: &Commands) -> Vec<(&str, Vec<&Command>)> {
    let mut sections: Vec<(&str, Vec<&Command>)> = Vec::new();
    for (title, command) in commands.all() {
        match sections.last_mut() {
            Some((last, commands)) if *last == title => commands.push(command),
            _ => sections.push((title, vec![command])),
        }
    }
    sections
}

fn overview(commands: &Commands) -> String {
    let mut overview = String::new();
    for (title, commands) in sections(commands) {
        let names: Vec<_> = commands.iter().map(|command| command.name).collect();
        overview += &format!("{title}\n  {}\n", names.join(", "));
    }
    overview
        + "\n`help car add` explains a command, `help car` sums up a group, and `help WORD` \
           searches."
}

const EXAMPLE_INDENT: &str = "    ";

fn page(command: &Command) -> String {
    let mut page = format!("{}\n\n{}\n", command.usage(), command.about());
    for line in lines(command.transcripts()).lines() {
        page += &format!("\n{EXAMPLE_INDENT}{line}");
    }
    page.trim_end().into()
}

/// An example stays whole, so that it can be copied.
fn wrap(line: &str, width: usize) -> String {
    if line.starts_with(EXAMPLE_INDENT) {
        return line.into();
    }
    let Some(names) = line.strip_prefix("  ") else { return text::wrapped(line, width) };
    // A command's name may be two words, so the overview breaks only at its commas.
    let at_commas =
        WordSeparator::Custom(|names| Box::new(names.split_inclusive(", ").map(Word::from)));
    let options = text::wrapping(width).word_separator(at_commas);
    textwrap::fill(names, options.initial_indent("  ").subsequent_indent("  "))
}

/// The reference page, in Markdown.
pub fn manual(commands: &Commands) -> String {
    let mut page = String::from(
        "# Commands\n\n`oddlot manual` prints this page from the commands' declarations; `help` \
         shows the same text.\nEach example starts from empty state.\n",
    );
    for (title, commands) in sections(commands) {
        page += &format!("\n## {title}\n");
        for command in commands {
            page += &format!("\n### {}\n\n{}", command.name, command.reference());
        }
    }
    page
}
