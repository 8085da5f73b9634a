//! The `help` command and the reference page, both generated from the commands' declarations.

use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::render::lines;
use crate::session::parameters::rest;
use crate::session::{Argument, Command, Commands, Completion, Session, View};
use crate::text;

struct Topic(String);

impl Argument for Topic {
    const COMPLETION: Completion = Completion::Command;

    fn from_value(value: &Value) -> Result<Self> {
        String::from_value(value).map(Self)
    }
}

/// The sections of the commands. Each has a title, a topic word for `help`, and a summary.
const SECTIONS: [(&str, &str, &str); 13] = [
    ("Inventory", "inv", "Keep count of loot, in one bag or several"),
    ("Car lot", "car", "Buy and sell cars, take payments, and keep the books"),
    ("Dandelions", "game", "Play Dandelions, or solve it"),
    ("Saving", "saving", "Save, undo, and share a store"),
    ("Pipelines", "pipelines", "Filter, sort, join and sum the rows of a table"),
    ("Files", "files", "Read and write CSV, JSON, TOML and workbooks"),
    ("Lists and records", "lists", "Take lists and records apart, and build them"),
    ("Text", "text", "Split, join, pad and match text"),
    ("Numbers", "numbers", "Read, round and format numbers"),
    ("Dates", "dates", "Add, compare and format dates and times"),
    ("Chance", "chance", "Roll dice, shuffle, and pick at random"),
    ("Session", "session", "Print, run a script, and leave"),
    ("Language", "language", "Variables, conditions, loops, procedures and tests"),
];

const TIPS: &str = "\
Try `inv add arrow 12`, `car menu` or `game new --wind greedy`.
Nothing is kept until you `save`, and `undo` takes back a change.

`help car sell` explains one command, and `help all` names every command.
`help WORD` searches, as in `help tax`.";

pub fn command() -> Command {
    Command::new("help", "List the topics, explain a topic or a command, or search for a word")
        .example(r#"help shuffle | split "\n" | first"#, "A list in a random order.")
        .shown_as(View::Article)
        .takes(rest::<Topic>("COMMAND|WORD", 0))
        .run(|oddlot, topics| {
            let words: Vec<_> = topics.into_iter().map(|Topic(word)| word).collect();
            help(oddlot, &words.join(" "))
        })
}

fn help(oddlot: &Session, topic: &str) -> Result<String> {
    let commands = || oddlot.commands.all().map(|(_, command)| command);
    if topic.is_empty() {
        return Ok(overview(&oddlot.commands));
    } else if let Some(header) = oddlot.procedures().find(|header| header.name == topic) {
        return Ok(header.usage());
    } else if topic == "all" {
        return Ok(index(&oddlot.commands));
    }
    let title = SECTIONS.iter().find(|(_, word, _)| *word == topic).map(|&(title, ..)| title);
    let belongs = |&(section, command): &(&str, &Command)| {
        Some(section) == title || command.group() == Some(topic)
    };
    let mut found: Vec<_> = oddlot.commands.all().filter(belongs).map(|it| it.1).collect();
    let named = commands().find(|command| command.name == topic);
    if found.is_empty() && named.is_none() {
        found = search(&oddlot.commands, topic);
    }
    let list = text::two_columns(found.iter().map(|command| (command.name, command.summary)));
    match named {
        // `files` is both a topic and a command.
        Some(command) if !found.is_empty() => Ok(format!("{list}\n\n{}", page(command))),
        Some(command) => Ok(page(command)),
        None if !found.is_empty() => Ok(list),
        None => Err(Error::new(format!("no help mentions {}", text::quoted(topic)))
            .maybe_help(text::did_you_mean(topic, commands().map(|command| command.name)))
            .help("`help` alone lists the topics")),
    }
}

/// Finds the commands whose help mentions every word of `topic`. Parts of words count only if no
/// command matches by whole words, so that `who` does not find every `whole`.
fn search<'a>(commands: &'a Commands, topic: &str) -> Vec<&'a Command> {
    let topic = text::fold(topic);
    let mut by_word = Vec::new();
    let mut by_part = Vec::new();
    for (section, command) in commands.all() {
        let all = [section, &command.usage(), command.summary, command.details].join(" ");
        let explained = command.explained_words().map(|(word, line)| format!(" {word} {line}"));
        let all = all + &explained.collect::<String>();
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

/// Lists the topics, which fit on one screen of 80 by 24. Any sections that an embedding program
/// has added follow, with the names of their commands.
fn overview(commands: &Commands) -> String {
    let topics = SECTIONS.iter().map(|&(_, word, about)| (format!("help {word}"), about));
    let is_added = |title: &str| SECTIONS.iter().all(|&(own, ..)| own != title);
    let added = sections(commands).into_iter().filter(|(title, _)| is_added(title));
    let added: String = added.map(|section| format!("\n\n{}", names(section))).collect();
    format!("{}{added}\n\n{TIPS}", text::two_columns(topics))
}

fn index(commands: &Commands) -> String {
    lines(sections(commands).into_iter().map(names))
}

/// The title of a section, above the names of its commands.
fn names((title, commands): (&str, Vec<&Command>)) -> String {
    let names: Vec<_> = commands.iter().map(|command| format!("`{}`", command.name)).collect();
    format!("{title}\n  {}", names.join(", "))
}

/// The help page of one command: its summary, usage, examples, details and a line for each flag.
fn page(command: &Command) -> String {
    let examples = lines(command.transcripts());
    let parts = [
        format!("{}.", command.summary),
        format!("Usage: {}", command.usage()),
        lines(examples.lines().map(|line| format!("  {line}"))),
        command.particulars(),
        text::two_columns(command.explained_words()),
    ];
    let parts: Vec<_> = parts.iter().map(|it| it.trim_end()).filter(|it| !it.is_empty()).collect();
    parts.join("\n\n")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flag_has_a_line_and_every_section_a_topic() {
        let commands = crate::commands::all();
        for (section, command) in commands.all() {
            assert!(SECTIONS.iter().any(|(title, ..)| *title == section), "{section}");
            for flag in command.flags() {
                assert!(command.explain(flag.name).is_some(), "{} {}", command.name, flag.name);
            }
        }
    }

    #[test]
    fn every_line_is_about_a_word_that_some_command_takes() {
        let commands = crate::commands::all();
        for glossary in commands.all().flat_map(|(_, command)| &command.glossaries) {
            let users = || commands.all().filter(|(_, it)| it.glossaries.contains(glossary));
            for (word, _) in *glossary {
                let mut params = users().flat_map(|(_, command)| &command.params);
                assert!(params.any(|it| it.name.split('|').any(|own| own == *word)), "{word}");
            }
        }
    }
}
