//! Answers with a part of a page, or of one of its sections. `src/js/runtime/sections.js` is the
//! same rule in JavaScript.

use serde_json::{Map, Value, json};

use super::arguments;
use super::files::{Failure, Files, load};
use super::lookup::percent_decoded;
use super::paging;
use super::spec::{self, PageSection, SectionFiles, Spec};
use super::unmatched::{self, NEAR_VALUE, Unmatched};
use crate::base::json::plain;
use crate::base::text::{caseless, trimmed};

/// The answer that a key has found. Only a page's has more than one part.
pub struct PageParts<'a> {
    pub files: &'a dyn Files,
    pub spec: &'a Spec,
    pub key_root: String,
    pub first_part: Value,
}

impl PageParts<'_> {
    /// `given` is the key as the call wrote it.
    pub fn answer(&self, root: &str, given: &str, part: u64) -> Result<Value, Failure> {
        let id = plain(&self.first_part["id"]);
        let fragment = trimmed(given).split_once('#').map(|(_, fragment)| fragment);
        let fragment = fragment.filter(|fragment| !fragment.is_empty() && given != id);
        let (Some(fragment), Some(outline)) = (fragment, &self.spec.sections) else {
            return self.page_part(part);
        };
        let sections = self.sections(root, outline, &id)?;
        let ids: Vec<String> = (sections.iter())
            .map(|section| percent_decoded(&section.fragment))
            .collect();
        let wanted = percent_decoded(fragment);
        let exact = ids.iter().position(|id| *id == wanted);
        let alike = || ids.iter().position(|id| caseless(id) == caseless(&wanted));
        if let Some(number) = exact.or_else(alike) {
            return self.section_part(&sections[number], part);
        }

        // A link may lead to a footnote or the top, and then the page is what is meant.
        let answer = self.page_part(part)?;
        if ids.is_empty() || wanted == "top" {
            return Ok(answer);
        }
        let miss = Unmatched {
            argument: "id".into(),
            value: format!("#{wanted}").into(),
            near: unmatched::near(&wanted, ids.iter().map(String::as_str), NEAR_VALUE),
            ..Unmatched::default()
        };
        let mut explained = self.fields(answer.clone())?;
        explained.insert("unmatched".into(), json!([miss]));
        let explained = Value::from(explained);
        let fits = paging::size(&explained) <= outline.budget;
        Ok(if fits { explained } else { answer })
    }

    fn sections(
        &self,
        root: &str,
        outline: &SectionFiles,
        id: &str,
    ) -> Result<Vec<PageSection>, Failure> {
        if outline.count == 0 {
            return Ok(Vec::new());
        }
        let name = format!("sections-{}", outline.number_of(id));
        let pages: Vec<(String, Vec<PageSection>)> =
            load(self.files, &spec::index_file(root, &outline.stamp, name))?;
        let own = pages.into_iter().find(|(page, _)| page == id);
        Ok(own.map(|(_, sections)| sections).unwrap_or_default())
    }

    fn fields(&self, answer: Value) -> Result<Map<String, Value>, Failure> {
        match answer {
            Value::Object(fields) => Ok(fields),
            _ => Err(Failure::unavailable(&spec::part_file(&self.key_root, 1))),
        }
    }

    fn check_part(&self, part: u64, parts: u64, whole: &str) -> Result<(), Failure> {
        if part > parts {
            let problem = format!("Argument \"part\" must be at most {parts} for this {whole}.");
            return Err(arguments::invalid(&problem, &self.spec.input));
        }
        Ok(())
    }

    fn load_part(&self, part: u64) -> Result<Value, Failure> {
        match part {
            1 => Ok(self.first_part.clone()),
            _ => load(self.files, &spec::part_file(&self.key_root, part)),
        }
    }

    fn page_part(&self, part: u64) -> Result<Value, Failure> {
        if part > 1 {
            self.check_part(part, self.first_part["parts"].as_u64().unwrap_or(1), "page")?;
        }
        self.load_part(part)
    }

    fn section_part(&self, section: &PageSection, part: u64) -> Result<Value, Failure> {
        let parts = section.parts.len() as u64;
        self.check_part(part, parts, "section")?;
        let mut text = String::new();
        let lines = section.parts.get(part.max(1) as usize - 1);
        for &(number, start, end) in lines.into_iter().flatten() {
            let whole = plain(&self.load_part(number)?["text"]);
            text.extend(whole.split_inclusive('\n').take(end).skip(start));
        }
        let page = &self.first_part;
        let mut answer = json!({
            "id": page["id"],
            "title": page["title"],
            "url": format!("{}#{}", plain(&page["url"]), section.fragment),
            "text": text.trim_end_matches('\n'),
        });
        if parts > 1 {
            answer["part"] = part.into();
            answer["parts"] = parts.into();
        }
        if part < parts {
            answer["next_part"] = (part + 1).into();
        }
        Ok(answer)
    }
}
