//! Where a data file and its definition belong in a site, whichever generator builds it.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::text::{composed, shell_quote};
use crate::base::urls;
use crate::base::walk::{File, real_path};
use crate::config::Config;
use crate::formats::Format;
use crate::generators::{Kind, Project};
use crate::inject::sources::data_folders;
use crate::privacy::files;
use crate::site::entry::TOOLS_KEY;

pub struct Place {
    /// With the name that it has, or gets, in a data folder.
    pub file: File,
    /// Whether it has yet to be copied there.
    pub is_copy: bool,
    /// The site's other data files.
    pub others: Vec<File>,
    /// The name of the file to write.
    pub definition: String,
    /// What builds the site, and into which folder.
    pub command: String,
    pub output: String,
    pub advice: Option<String>,
}

impl Place {
    /// `given` counts from the site's folder, or else from the current one.
    pub fn find(given: &Path, config: &Config) -> Result<Self> {
        let site = &config.root().path;
        let refuse = |problem: &str, hint: &str| {
            Err(Diagnostic::error(format!("{} {problem}", given.display())).hint(hint))
        };
        let Some(path) = [site.join(given), given.to_owned()]
            .into_iter()
            .find(|path| path.is_file())
        else {
            return refuse("is no file", "name a data file, like data/menu.xlsx");
        };
        let own_name =
            composed(path.file_name().unwrap_or_default().to_string_lossy()).into_owned();
        let Some(format) = Format::of_file(&own_name) else {
            return refuse("is in no format that can be read", Format::HINT);
        };
        let projects = Project::all_in(site);
        if projects.is_empty() && crate::config::find(site).is_none() {
            let error = Diagnostic::error(format!("{} has no site", site.display()));
            return Err(error.hint(
                "name the site's folder after the file, or start a site with `toolpress init`",
            ));
        }

        // A build reports what is wrong with the folders.
        let unheard = Problems::default();
        let folders = if projects.is_empty() {
            vec!["data".into()]
        } else {
            data_folders(config, &projects, &[], &unheard)
        };
        let home = home_folder(&folders, projects.first());
        // Hugo stops at a spreadsheet in its data folder, and doesn't look into `_data`.
        let troubles_hugo = format.is_table()
            && projects.iter().any(|project| project.kind == Kind::Hugo)
            && folders.len() > 1;
        let mut others = Vec::from_iter(
            folders
                .iter()
                .flat_map(|folder| config.root().list(folder, &unheard)),
        );
        let real = real_path(&path);
        let position = others.iter().position(|file| real_path(&file.path) == real);
        let file = match position {
            Some(position) => others.remove(position),
            None => File {
                name: format!("{}/{own_name}", if troubles_hugo { "_data" } else { &home }),
                relative: own_name,
                path,
            },
        };
        check_is_usable(&file, &others, config)?;

        let stem = urls::last_segment(file.split_extension().0);
        let definition = format!("{home}/{TOOLS_KEY}/{stem}.yaml");
        let wanted = format!("{TOOLS_KEY}/{stem}");
        if let Some(taken) = others
            .iter()
            .find(|other| other.split_extension().0 == wanted)
        {
            let error = Diagnostic::error(format!("{} exists already", taken.name));
            return Err(error.hint("edit it, or delete it to get a new draft"));
        }
        let (command, output) = building(site, projects.first());
        let advice = (troubles_hugo && urls::is_within(&file.name, &home)).then(|| {
            format!(
                "Hugo can't read {}: move it into _data/, where the tool still finds it.",
                file.name
            )
        });
        Ok(Self {
            file,
            is_copy: position.is_none(),
            others,
            definition,
            command,
            output,
            advice,
        })
    }
}

/// The data folder that new files go into. Jekyll would publish the files of `data` as they are.
fn home_folder(folders: &[String], project: Option<&Project>) -> String {
    let of_generator = project.and_then(Project::data_folder);
    of_generator
        .filter(|folder| folders.contains(folder))
        .unwrap_or_else(|| folders[0].clone())
}

/// Refuses a file that a build wouldn't read under its name.
fn check_is_usable(file: &File, others: &[File], config: &Config) -> Result<()> {
    let (path, _) = file.split_extension();
    let refuse = |problem: String, hint: &str| {
        Err(Diagnostic::error(format!("{} {problem}", file.name)).hint(hint))
    };
    let is_rival =
        |other: &&File| other.split_extension().0 == path && Format::of_file(&other.name).is_some();
    if let Some(rival) = others.iter().find(is_rival) {
        return refuse(
            format!("would have the name of {}", rival.name),
            "rename or remove one of them",
        );
    }
    if urls::is_within(path, TOOLS_KEY)
        || path.contains('#')
        || crate::base::walk::is_ignored(urls::last_segment(&file.name))
    {
        return refuse(
            "has a name that `from` can't read".into(),
            "rename it, like menu.xlsx",
        );
    }
    match files::holding_back(file, config) {
        Some(mark) => refuse(
            format!("is held back: {}", mark.reason),
            "rename it, or name it under `public` in toolpress.yaml",
        ),
        None => Ok(()),
    }
}

/// The command that publishes the tools, and the folder that it fills.
fn building(site: &Path, project: Option<&Project>) -> (String, String) {
    let is_here = site == Path::new(".");
    let within = |folder: String| {
        if is_here {
            folder
        } else {
            site.join(folder).to_string_lossy().into_owned()
        }
    };
    let named = |flag: &str| {
        if is_here {
            String::new()
        } else {
            format!("{flag} {}", shell_quote(&site.to_string_lossy()))
        }
    };
    match project {
        Some(project) => {
            let output = within(project.output_folder());
            (
                format!(
                    "toolpress inject {}{}   # after your generator's build",
                    shell_quote(&output),
                    named(" --site")
                ),
                output,
            )
        }
        None => (
            format!("toolpress build{}", named("")),
            within("public".into()),
        ),
    }
}
