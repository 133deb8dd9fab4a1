//! What the page downloads or copies.

use super::tables::Arrangement;
use super::tree::Listing;
use super::{Context, Session};
use crate::base::{Refusal, Result};
use crate::chart::{self, Caption, Scene};
use crate::export::document::{Part, document};
use crate::export::{csv, folded, html, json, markdown, saved, wikitext};
use crate::load::saved::LinkPairs;
use crate::present::Line;
use serde::Deserialize;
use std::io::Write;

const COPIED_ROWS: usize = 200;
/// A wiki page wants the gist of each table.
const SUMMARY_ROWS: usize = 10;

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Markup {
    Markdown,
    Wikitext,
    Html,
}

/// The rows of one page of the details.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Excerpt {
    Table(Arrangement),
    Tree(Listing),
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Export {
    Json {},
    Svg {},
    /// A stretch of its rows.
    SeriesCsv {
        first: usize,
        count: usize,
    },
    Folded {},
    TableCsv(Excerpt),
    /// One table, or the findings with the top of every table.
    Text {
        markup: Markup,
        table: Option<Excerpt>,
    },
    /// Static without a viewer.
    Report {
        viewer: Option<String>,
        link: LinkPairs,
    },
}

fn series_in_view<'a>(scene: &Scene<'a>) -> Vec<&'a Line> {
    scene.open_panels().flat_map(|panel| scene.shown_series(panel)).collect()
}

/// Of [`Export::SeriesCsv`].
pub fn series_rows(scene: &Scene<'_>) -> usize {
    csv::series_rows(&series_in_view(scene), scene.range())
}

impl Session {
    /// Gives `false` for a report that is static only.
    pub fn export(
        &mut self,
        context: &Context,
        export: Export,
        output: &mut dyn Write,
    ) -> Result<bool> {
        self.apply_options(&context.options)?;
        let shown = self.combined.as_ref().unwrap_or(&self.parts[0]);
        match export {
            Export::Json {} => {
                let report = json::Report::of(self.parts.iter(), shown.comparison.as_ref());
                serde_json::to_writer_pretty(output, &report).map_err(Refusal::new)?;
            }
            Export::Svg {} => output.write_all(
                chart::to_svg(&chart::picture(&self.scene(context), Caption::Included)).as_bytes(),
            )?,
            Export::Folded {} => output.write_all(folded::text(&[shown])?.as_bytes())?,
            Export::SeriesCsv { first, count } => {
                let (scene, rows) = (self.scene(context), first..first.saturating_add(count));
                csv::series(&series_in_view(&scene), scene.range(), rows, output)?;
            }
            Export::TableCsv(Excerpt::Tree(listing)) => {
                self.tree.built(&shown.recording, &listing)?.write_csv(&listing, output)?;
            }
            Export::TableCsv(Excerpt::Table(arrangement)) => {
                let arranged = self.tables.arrange(shown, &arrangement, usize::MAX)?;
                csv::table(&arranged.table, &*arranged.rows, arranged.order(), output)?;
            }
            Export::Text { markup, table } => {
                let parts = match table {
                    None => {
                        let mut parts =
                            document(shown, SUMMARY_ROWS, COPIED_ROWS, Some(&context.view));
                        parts.retain(|part| !matches!(part, Part::Picture(_)));
                        parts
                    }
                    Some(Excerpt::Table(arrangement)) => {
                        let top = shown.settings.top;
                        let arranged = self.tables.arrange(shown, &arrangement, top)?;
                        vec![Part::Sheet(arranged.sheet(COPIED_ROWS))]
                    }
                    Some(Excerpt::Tree(listing)) => {
                        let built = self.tree.built(&shown.recording, &listing)?;
                        vec![Part::Sheet(built.sheet(&listing, COPIED_ROWS))]
                    }
                };
                let render = match markup {
                    Markup::Markdown => markdown::render,
                    Markup::Wikitext => wikitext::render,
                    Markup::Html => html::render,
                };
                output.write_all(render(&parts).as_bytes())?;
            }
            Export::Report { viewer, link } => {
                let interactive = viewer.as_deref().map(|viewer| saved::Interactive {
                    viewer,
                    jobs: &self.jobs,
                    link,
                });
                return saved::write(&[shown], &context.view, interactive, output);
            }
        }
        Ok(true)
    }
}
