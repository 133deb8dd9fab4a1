//! Turns an SVG picture into a PNG. The font is built in, so a bare CI image gives the same
//! picture.

use crate::base::{Refusal, Result, refuse};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

const REGULAR: FontKey = FontKey(0);
const BOLD: FontKey = FontKey(1);

struct BuiltInFont;

impl FontResolver for BuiltInFont {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(if font.weight() > 500 { BOLD } else { REGULAR })
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        Some(REGULAR)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(
            if key == BOLD { dejavu::sans::bold() } else { dejavu::sans::regular() },
            0,
        ))
    }
}

pub fn rasterise(svg: &str) -> Result<Vec<u8>> {
    let resolvers = Resolvers { font: &BuiltInFont, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(Refusal::internal)?;
    let size = tree.size().to_int_size();
    let Some(mut pixels) = Pixmap::new(size.width(), size.height()) else {
        refuse!(Limit: "the picture is too large for a PNG")
    };
    resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());
    pixels.encode_png().map_err(Refusal::internal)
}
