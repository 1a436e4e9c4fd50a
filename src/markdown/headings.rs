//! A heading's `{#id .class}`, and the ids that links can lead to.

use pulldown_cmark::{CowStr, Event, Tag, TagEnd};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::events::{Spanned, text_of, until};

#[derive(Serialize, Clone, Hash)]
pub struct Heading {
    pub level: usize,
    pub id: String,
    pub title: String,
}

pub struct Anchored {
    pub heading: Heading,
    /// Other ids that lead to it.
    pub aliases: Vec<String>,
}

/// By the offset of each heading.
pub type Anchors = indexmap::IndexMap<usize, Anchored, rustc_hash::FxBuildHasher>;

/// Lower case, with hyphens for spaces and without punctuation. Other scripts are kept.
pub fn anchor(title: &str) -> String {
    let id = anchor_words(title).trim().replace(' ', "-");
    if id.is_empty() { "section".into() } else { id }
}

/// GitHub also keeps the space beside an emoji: `Launch 🚀` is `launch-` there.
fn github_anchor(title: &str) -> String {
    anchor_words(title).replace(' ', "-")
}

fn anchor_words(title: &str) -> String {
    let is_kept = |c: &char| {
        c.is_alphanumeric()
            || matches!(c, '-' | '_' | ' ')
            || unicode_normalization::char::is_combining_mark(*c)
    };
    title.to_lowercase().chars().filter(is_kept).collect()
}

/// Moves what closes each heading, like `{#id .class}`, into its tag. The parser's own option would
/// also swallow `{% tag %}` and `{a}`. Gives the text of those whose id their text still decides.
pub fn take_attributes(events: &mut [Spanned]) -> FxHashMap<usize, String> {
    let mut typed = FxHashMap::default();
    let mut start = 0;
    for index in 0..events.len() {
        match events[index].0 {
            Event::Start(Tag::Heading { .. }) => start = index,
            Event::End(TagEnd::Heading(_)) => {
                let title = text_of(&events[start..index]);
                let mut starts_with_id = false;
                if let [(Event::Start(heading), _), .., (Event::Text(text), _)] =
                    &mut events[start..index]
                {
                    starts_with_id = take_from(text, heading).is_some_and(|first| first == '#');
                }
                if !starts_with_id {
                    typed.insert(events[start].1.start, title);
                }
            }
            _ => {}
        }
    }
    typed
}

/// `text` is the heading's last. Gives the sign of the first attribute, if it has any.
fn take_from(text: &mut CowStr, heading: &mut Tag) -> Option<char> {
    let (title, attributes) = text.strip_suffix('}')?.rsplit_once('{')?;
    let mut own_id = None;
    let mut own_classes = Vec::new();
    for word in attributes.split_whitespace() {
        match word.split_at_checked(1)? {
            ("#", name) if !name.is_empty() && own_id.is_none() => {
                own_id = Some(name.to_owned().into())
            }
            // `{...}` and `{{.Title}}` are text.
            (".", name)
                if own_id.is_some()
                    || (name.starts_with(char::is_alphabetic) && !name.contains('}')) =>
            {
                own_classes.push(name.to_owned().into());
            }
            _ => return None,
        }
    }
    let first = attributes.trim_start().chars().next()?;
    if let Tag::Heading { id, classes, .. } = heading {
        (*id, *classes) = (own_id, own_classes);
    }
    *text = title.trim_end().to_owned().into();
    Some(first)
}

/// How often each id was wanted.
#[derive(Default)]
pub struct Ids(FxHashMap<String, usize>);

impl Ids {
    /// The id, with a number if it is taken.
    pub fn unique(&mut self, wanted: String) -> String {
        let mut id = wanted.clone();
        while !self.claim(&id) {
            let repeats = self.0.entry(wanted.clone()).or_default();
            *repeats += 1;
            id = format!("{wanted}-{repeats}");
        }
        id
    }

    /// Gives whether the id was free.
    pub fn claim(&mut self, id: &str) -> bool {
        !id.is_empty() && !self.0.contains_key(id) && self.0.insert(id.to_owned(), 0).is_none()
    }
}

/// Published links rely on the id that a heading's text gives as typed, with any `{.class}` and
/// `:emoji:`. So those ids are settled first, and always lead to their headings.
pub fn anchors(
    events: &[Spanned],
    typed: &FxHashMap<usize, String>,
    words: impl Fn(&[Spanned]) -> String,
) -> Anchors {
    let mut ids = Ids::default();
    let mut found = Vec::new();
    for (index, (event, range)) in events.iter().enumerate() {
        if let Event::Start(Tag::Heading { level, id, .. }) = event {
            let inner = until(TagEnd::Heading(*level), &events[index + 1..]);
            let typed_id = match (typed.get(&range.start), id) {
                (Some(title), _) => ids.unique(anchor(title)),
                (None, Some(id)) => {
                    ids.claim(id);
                    id.to_string()
                }
                (None, None) => ids.unique(anchor(&text_of(inner))),
            };
            found.push((range.start, *level as usize, id, inner, typed_id));
        }
    }
    let mut anchors = Anchors::default();
    for (offset, level, own_id, inner, typed_id) in found {
        let text = text_of(inner);
        let wanted = match own_id {
            Some(id) => vec![id.to_string()],
            None => vec![anchor(&text), github_anchor(&text)],
        };
        let mut free = wanted.into_iter().map(|id| ids.claim(&id).then_some(id));
        let (id, mut aliases) = match free.next().flatten() {
            Some(better) => (better, vec![typed_id]),
            None => (typed_id, Vec::new()),
        };
        aliases.extend(free.flatten());
        let title = words(inner);
        let heading = Heading { level, id, title };
        anchors.insert(offset, Anchored { heading, aliases });
    }
    anchors
}
