//! The reference page of the tactics, which is `docs/tactics.md`.

use holm_goal::Tactic;

const INTRODUCTION: &str = include_str!("introduction.md");

/// The first sentence of a tactic's help.
fn summary(tactic: &Tactic) -> &str {
    tactic.help.find(". ").map_or(tactic.help, |end| &tactic.help[..=end])
}

/// The page, in Markdown.
pub fn reference() -> String {
    let registry = crate::registry();
    let mut page = format!("{INTRODUCTION}\n## Index\n\n| Tactic | What it does |\n|---|---|\n");
    for tactic in registry.tactics() {
        let anchor = tactic.name.replace('?', "-1");
        page += &format!(
            "| [`{}`](#{anchor}) | {} |\n",
            tactic.name,
            summary(tactic).replace('|', "\\|")
        );
    }
    for Tactic { name, syntax, help, example, .. } in registry.tactics() {
        let forms = syntax.replace(&format!(" | {name}"), &format!("\n{name}"));
        page += &format!("\n## {name}\n\n```\n{forms}\n```\n\n{help}\n\n```holm\n{example}\n```\n");
    }
    page
}
