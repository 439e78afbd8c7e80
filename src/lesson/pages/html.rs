//! Building one HTML file that needs no other. Markup can come only from constants, so users' text stays text.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Result;
use crate::error::failure;
use crate::formats::png::Picture;

const STYLE: &str = include_str!("page.css");
const HEAD: &str = r#"<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
"#;

/// A picture as a page holds it: a PNG file in Base64. A report is written again after each change to its words, so its
/// pictures are encoded only once.
#[derive(Clone, Debug)]
pub(crate) struct Illustration(String);

impl Illustration {
    pub(crate) fn of(picture: &Picture) -> Result<Self> {
        let mut png = Vec::new();
        picture.encode(&mut png).map_err(|cause| failure!("a picture could not be encoded: {cause}"))?;
        Ok(Self(BASE64_STANDARD.encode(png)))
    }
}

pub(super) struct Html(String);

impl Html {
    pub(super) fn new(title: &str) -> Self {
        let mut html = Self(HEAD.to_owned());
        html.markup("<title>").text(title).markup("</title>\n<style>\n").markup(STYLE);
        html.markup("</style>\n</head>\n<body>\n");
        html
    }

    pub(super) fn markup(&mut self, markup: &'static str) -> &mut Self {
        self.0.push_str(markup);
        self
    }

    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            match character {
                '&' => self.0.push_str("&amp;"),
                '<' => self.0.push_str("&lt;"),
                '>' => self.0.push_str("&gt;"),
                '"' => self.0.push_str("&quot;"),
                '\'' => self.0.push_str("&#39;"),
                _ => self.0.push(character),
            }
        }
        self
    }

    /// An element of text, which runs in the direction of its own script. Blank text gets no element.
    pub(super) fn element(&mut self, tag: &'static str, class: &'static str, text: &str) -> &mut Self {
        if !text.trim().is_empty() {
            self.markup("<").markup(tag).markup(r#" dir="auto" class="text "#).markup(class).markup(r#"">"#);
            self.text(text.trim()).markup("</").markup(tag).markup(">\n");
        }
        self
    }

    pub(super) fn picture(&mut self, picture: &Illustration, description: &str) -> &mut Self {
        self.markup(r#"<img alt=""#).text(description).markup(r#"" src="data:image/png;base64,"#);
        self.0.push_str(&picture.0);
        self.markup("\">\n")
    }

    pub(super) fn finish(self) -> String {
        self.0 + "</body>\n</html>\n"
    }
}
