//! `help` and the reference page, both made from the declarations.

use crate::error::{Error, Result};
use crate::language::value::Value;
use crate::render::{align_left, lines};
use crate::session::parameters::rest;
use crate::session::{Argument, Command, Commands, Completion, Session};
use crate::text;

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
            "car report  Report value by location, aging by days on the lot, or sales by month",
        )
        .formatted()
        .takes(rest::<Topic>("COMMAND|WORD", 0))
        .run(|oddlot, topics| {
            let words: Vec<_> = topics.into_iter().map(|Topic(word)| word).collect();
            help(oddlot, &words.join(" ")).map(|help| wrap(&help, oddlot.console.screen().width))
        })
}

fn help(oddlot: &Session, topic: &str) -> Result<String> {
    let commands = || oddlot.commands.all().map(|(_, command)| command);
    if topic.is_empty() {
        return Ok(overview(&oddlot.commands));
    } else if let Some((name, parameters)) = oddlot.procedures().find(|(name, _)| *name == topic) {
        return Ok(format!("def {name}({})", parameters.join(", ")));
    } else if let Some(command) = commands().find(|command| command.name == topic) {
        return Ok(page(command));
    }
    let mut found: Vec<_> = commands().filter(|command| command.group() == Some(topic)).collect();
    // Whole words come first, so that `who` does not find every `whole`.
    for is_whole in [true, false] {
        let mentions = |(section, command): &(&str, &Command)| {
            let all = [section, &command.usage()[..], command.summary, command.details].join(" ");
            let all = text::fold(&all);
            let has = |wanted: &str| match is_whole {
                true => all.split(|c: char| !c.is_alphanumeric()).any(|word| word == wanted),
                false => all.contains(wanted),
            };
            text::fold(topic).split(' ').all(has)
        };
        if found.is_empty() {
            found.extend(oddlot.commands.all().filter(mentions).map(|(_, command)| command));
        }
    }
    let width = found.iter().map(|command| command.name.len()).max().ok_or_else(|| {
        Error::new(format!("no help mentions {}", text::quoted(topic)))
            .maybe_help(text::did_you_mean(topic, commands().map(|command| command.name)))
            .help("`help` alone lists the commands")
    })?;
    Ok(lines(
        found
            .iter()
            .map(|command| format!("{}  {}", align_left(command.name, width), command.summary)),
    ))
}

fn sections(commands: &Commands) -> Vec<(&str, Vec<&Command>)> {
    let all: Vec<_> = commands.all().collect();
    let sections = all.chunk_by(|a, b| a.0 == b.0);
    sections
        .map(|section| (section[0].0, section.iter().map(|(_, command)| *command).collect()))
        .collect()
}

fn overview(commands: &Commands) -> String {
    let section = |(title, commands): (&str, Vec<&Command>)| {
        let names: Vec<_> = commands.iter().map(|command| command.name).collect();
        format!("{title}\n  {}", names.join(", "))
    };
    let advice = "\n`help car add` explains a command, `help car` sums up a group, and `help \
                  WORD` searches.";
    lines(sections(commands).into_iter().map(section).chain([advice.into()]))
}

/// An example's code after `> `, then its output.
fn transcript(&(code, output): &(&'static str, &'static str)) -> impl Iterator<Item = String> {
    code.lines().map(|line| format!("> {line}")).chain(output.lines().map(String::from))
}

fn page(command: &Command) -> String {
    let about = format!("{}. {}", command.summary, command.details);
    let examples =
        lines(command.examples.iter().flat_map(transcript).map(|line| format!("    {line}")));
    format!("{}\n\n{}\n\n{examples}", command.usage(), about.trim_end()).trim_end().into()
}

/// Breaks long lines at spaces, except those of examples.
fn wrap(text: &str, width: Option<usize>) -> String {
    let fill = |line: &str| {
        let indent = &line[..line.len() - line.trim_start().len()];
        let (mut filled, mut used) = (String::new(), 0);
        for word in
            line.split_inclusive(if line.contains(", ") && !indent.is_empty() { ", " } else { " " })
        {
            let length = word.chars().count();
            if indent.len() < 4 && used > 0 && used + length > width.unwrap_or(usize::MAX) {
                filled = format!("{}\n{indent}", filled.trim_end());
                used = indent.len();
            }
            filled += word;
            used += length;
        }
        filled
    };
    lines(text.split('\n').map(fill))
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
            let about = format!("{}. {}", command.summary, command.details);
            page += &format!(
                "\n### {}\n\n`{}`\n\n{}\n",
                command.name,
                command.usage(),
                about.trim_end()
            );
            for example in &command.examples {
                page += &format!("\n```oddlot\n{}\n```\n", lines(transcript(example)));
            }
        }
    }
    page
}
