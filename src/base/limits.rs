//! The stated limits. `docs/limits.md` lists them for users.

/// Bytes in a page, data file, template or HTML file. Static files have no limit.
pub const FILE_BYTES: u64 = 64 << 20;
/// Levels of nested lists and mappings in data.
pub const NESTING: usize = 100;
/// Bytes that the parts of a workbook may expand to.
pub const WORKBOOK_BYTES: u64 = 256 << 20;
/// Rows times columns in a CSV file or a workbook. A short row costs as much as a full one.
pub const TABLE_CELLS: usize = 5_000_000;
/// Levels of nested elements in a page that `inject` reads.
pub const HTML_NESTING: usize = 200;
/// Bytes of TeX in one formula that is typeset.
pub const FORMULA_BYTES: usize = 10_000;
/// Bytes that YAML aliases or BibTeX strings may add to what the file itself could hold.
pub const ALIAS_BYTES: usize = 8 << 20;
/// Bytes of other records that one join may copy into its own.
pub const JOINED_BYTES: usize = 256 << 20;
/// Bytes that one template may write for one page.
pub const RENDERED_BYTES: usize = 128 << 20;
/// Width times height of a photo that is resized. Each takes four bytes while that lasts.
pub const PHOTO_PIXELS: u64 = 150_000_000;
/// Records in one list of `records`, which a browser has to lay out at once.
pub const SHOWN_RECORDS: usize = 10_000;
/// Fields in one list of `records`. A table has a cell for each in every row.
pub const SHOWN_FIELDS: usize = 200;
/// Characters in a `query` argument.
pub const QUERY_CHARS: usize = 500;
/// Characters in any other argument.
pub const ARGUMENT_CHARS: usize = 2000;
/// Values in one argument.
pub const ARGUMENT_VALUES: usize = 32;
/// Distinct terms of a query that are looked up.
pub const QUERY_TERMS: usize = 96;
/// Files that a search loads for its terms. With the rest of a call's, a Cloudflare worker then
/// keeps within its 50 subrequests.
pub const QUERY_FILES: usize = 32;
/// Files that one call loads, which a Cloudflare worker's subrequests are.
pub const CALL_FILES: usize = 50;
/// Bytes in one file of `all.json`. Some agents cut what they fetch near 100 kB.
pub const ALL_BYTES: usize = 90_000;
/// Bytes in llms.txt, and in each index that it links to.
pub const LLMS_BYTES: usize = 50_000;
/// Bytes in one reply from a published site.
pub const REPLY_BYTES: u64 = 32 << 20;
/// Seconds to wait for one reply from a published site.
pub const REPLY_SECONDS: u64 = 15;
/// Bytes in one MCP request over HTTP.
pub const REQUEST_BYTES: usize = 64 << 10;
/// Bytes in one MCP message on stdin.
pub const LINE_BYTES: usize = 16 << 20;
/// Bytes of a request that are read before any reply. The same as `EDGE_READ_BYTES` in
/// `src/js/edge/body.js`.
pub const READ_BYTES: usize = 1 << 20;
/// Bytes in one segment of an output path: what common file systems accept.
pub const NAME_BYTES: usize = 255;
/// Shortcodes within the bodies of others.
pub const SHORTCODE_NESTING: usize = 100;
/// In the index that `check --urls` reads.
pub const SITEMAPS: usize = 200;
