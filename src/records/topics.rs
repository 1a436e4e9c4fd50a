//! What a column's name says of it, in several languages.

use crate::base::text::{fold, is_east_asian, words};

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    /// Of a person, and not for a site.
    Personal,
    /// Of a business, and not for its customers.
    Internal,
    /// What a business pays if there is also a price, and otherwise the price.
    Cost,
    Contact,
    /// It is nothing that a visitor would ask by.
    Code,
    Price,
    Rating,
    Date,
    Title,
    /// A cell may hold several.
    Tags,
    Category,
    Other,
}

/// A topic, a name in ASCII, and the folded words that stand for it. The first that fits counts.
#[rustfmt::skip]
const TOPICS: [(Topic, &str, &str); 33] = [
    (Topic::Personal, "", "birthday birthdate birth dob salary wage iban passport mobile emergency medical geb handy kontonummer konto geburtstag geburtsdatum gehalt 生年月日 誕生日 給与 時給 携帯 口座 緊急 保険証"),
    (Topic::Internal, "", "margin markup profit wholesale supplier memo todo cogs door pin intern gewinn aufschlag einkaufspreis ek marge lieferant 原価 仕入 粗利 利益 卸 メモ"),
    (Topic::Contact, "phone", "phone telephone tel fax telefon telefono 電話"),
    (Topic::Code, "code", "id uuid isbn issn sku zip postcode plz code number no nr lat latitude lon lng longitude coordinates x y doi volume urldate copyright image imagen photo 番号 コード 緯度 経度"),
    (Topic::Contact, "address", "address adresse anschrift strasse street direccion 住所 所在地"),
    (Topic::Cost, "cost", "cost costs"),
    (Topic::Price, "price", "price prices fee preis prix precio prezzo preco prijs cena 価格 値段 料金 入館料 入場料 参加費 金額 単価 定価 売価 税込 价格 가격"),
    (Topic::Rating, "rating", "rating stars score bewertung 評価"),
    (Topic::Date, "year", "year jahr annee 年度"),
    (Topic::Other, "start", "start starts begin beginn 開始 開店"),
    (Topic::Other, "end", "end ends ende 終了 閉店"),
    (Topic::Date, "date", "date datum fecha published added created updated released due 日付 年月日 日時 開催日 日期 날짜"),
    (Topic::Other, "closed", "定休日 休館日"),
    (Topic::Other, "day", "曜日"),
    (Topic::Other, "time", "時刻 時間 タイム"),
    (Topic::Other, "distance", "距離"),
    (Topic::Other, "weight", "重量 重さ"),
    (Topic::Other, "calories", "カロリー 熱量"),
    (Topic::Other, "capacity", "定員"),
    (Topic::Other, "stock", "在庫"),
    (Topic::Other, "size", "サイズ"),
    (Topic::Other, "menu", "メニュー 献立"),
    (Topic::Tags, "tag", "tags tag keywords genres categories topics タグ"),
    (Topic::Tags, "allergen", "allergens allergen allergene alergenos アレルゲン アレルギー"),
    (Topic::Category, "category", "category kategorie categoria categorie section seccion group 分類 カテゴリ 区分 ジャンル 类别"),
    (Topic::Category, "kind", "kind type genre 種類 種別"),
    (Topic::Category, "area", "area region city town country 地区 地域 エリア 市区町村 都道府県"),
    (Topic::Category, "place", "place location venue room ort 場所 会場"),
    (Topic::Category, "author", "author authors writer artist speaker 著者 作者"),
    (Topic::Title, "name", "name title titel titre titulo nombre nom nome item dish product 名称 名前 品名 商品 タイトル 書名 題名 名"),
    (Topic::Other, "description", "説明 概要 内容"),
    (Topic::Other, "events", "イベント 行事"),
    (Topic::Other, "books", "書籍 蔵書"),
];

/// `city` of `place.city`. The dot of `Geb.-Datum` or `No.` is no step.
pub fn last_step(path: &str) -> &str {
    let step = path.rsplit_once('.').map(|(_, step)| step);
    step.filter(|step| step.starts_with(char::is_alphabetic))
        .unwrap_or(path)
}

fn entry(path: &str) -> Option<&'static (Topic, &'static str, &'static str)> {
    let name = last_step(path);
    let (folded, own) = (
        fold(name),
        Vec::from_iter(words(name).iter().map(|word| fold(word))),
    );
    let fits = |word: &str| {
        own.iter().any(|own| own == word) || (word.contains(is_east_asian) && folded.contains(word))
    };
    // `cost_price` is what a shop pays.
    if fits("price")
        && ["cost", "purchase", "buy", "buying", "trade"]
            .into_iter()
            .any(fits)
    {
        return TOPICS.iter().find(|(topic, ..)| *topic == Topic::Internal);
    }
    // `number_of_rooms` is an amount, and `room_number` a code.
    let ends_name =
        |word: &str| own.last().is_some_and(|last| last == word) || word.contains(is_east_asian);
    TOPICS.iter().find(|(topic, _, all)| {
        all.split(' ')
            .any(|word| fits(word) && (*topic != Topic::Code || ends_name(word)))
    })
}

/// Whether the name of a file or a column shows that the records are people.
pub fn is_of_people(name: &str) -> bool {
    const SIGNS: &str = "member customer student pupil parent volunteer contacts people firstname lastname surname \
                         vorname nachname mitglied kunden teilnehmer 名簿 会員 顧客 氏名 生徒";
    let joined = words(&fold(name)).concat();
    SIGNS.split(' ').any(|sign| joined.contains(sign))
}

/// The usual name for what a column holds, whatever language its own is in.
pub fn ascii_name(path: &str) -> Option<&'static str> {
    entry(path).map(|(_, ascii, _)| *ascii)
}

pub fn topic(path: &str) -> Option<Topic> {
    entry(path).map(|(topic, ..)| *topic)
}

/// Why a careful author would keep a column back, going by its name and those of the others.
pub fn reason_to_keep_back(name: &str, others: &[&str]) -> Option<&'static str> {
    let has_topic = |wanted| others.iter().any(|other| topic(other) == Some(wanted));
    let is_about_people =
        || has_topic(Topic::Personal) || others.iter().any(|other| is_of_people(other));
    match topic(name)? {
        Topic::Personal => Some("it may be personal"),
        Topic::Contact if is_about_people() => Some("it may be personal"),
        Topic::Internal => Some("it may be for your eyes only"),
        Topic::Cost if has_topic(Topic::Price) => Some("it may be for your eyes only"),
        _ => None,
    }
}
