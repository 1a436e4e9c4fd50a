//! What is known of a language by its code.

/// The languages of most sites, each with its name for itself.
const NAMES: [(&str, &str); 44] = [
    ("ar", "العربية"),
    ("bg", "Български"),
    ("bn", "বাংলা"),
    ("ca", "Català"),
    ("cs", "Čeština"),
    ("da", "Dansk"),
    ("de", "Deutsch"),
    ("el", "Ελληνικά"),
    ("en", "English"),
    ("eo", "Esperanto"),
    ("es", "Español"),
    ("et", "Eesti"),
    ("eu", "Euskara"),
    ("fa", "فارسی"),
    ("fi", "Suomi"),
    ("fr", "Français"),
    ("gl", "Galego"),
    ("he", "עברית"),
    ("hi", "हिन्दी"),
    ("hr", "Hrvatski"),
    ("hu", "Magyar"),
    ("id", "Bahasa Indonesia"),
    ("it", "Italiano"),
    ("ja", "日本語"),
    ("ko", "한국어"),
    ("lt", "Lietuvių"),
    ("lv", "Latviešu"),
    ("nb", "Norsk"),
    ("nl", "Nederlands"),
    ("no", "Norsk"),
    ("pl", "Polski"),
    ("pt", "Português"),
    ("ro", "Română"),
    ("ru", "Русский"),
    ("sk", "Slovenčina"),
    ("sl", "Slovenščina"),
    ("sr", "Српски"),
    ("sv", "Svenska"),
    ("th", "ไทย"),
    ("tr", "Türkçe"),
    ("uk", "Українська"),
    ("ur", "اردو"),
    ("vi", "Tiếng Việt"),
    ("zh", "简体中文"),
];
const RIGHT_TO_LEFT: [&str; 10] = ["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"];

/// HTML and Atom know `en-US`, where a locale's name is `en_US`.
pub fn language_tag(written: &str) -> String {
    written.trim().replace('_', "-")
}

/// The `pt` of `pt-BR`.
pub fn primary(code: &str) -> String {
    code.split(['-', '_'])
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase()
}

pub fn is_traditional_chinese(code: &str) -> bool {
    let code = language_tag(code).to_ascii_lowercase();
    ["zh-hant", "zh-tw", "zh-hk", "zh-mo"]
        .iter()
        .any(|start| code.starts_with(start))
}

pub fn own_name(code: &str) -> Option<&'static str> {
    if is_traditional_chinese(code) {
        return Some("繁體中文");
    }
    let primary = primary(code);
    NAMES
        .iter()
        .find(|(code, _)| *code == primary)
        .map(|(_, name)| *name)
}

/// The value of HTML's `dir`.
pub fn direction(code: &str) -> &'static str {
    if RIGHT_TO_LEFT.contains(&primary(code).as_str()) {
        "rtl"
    } else {
        "ltr"
    }
}
