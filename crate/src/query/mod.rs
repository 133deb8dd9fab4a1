//! Answers the page's questions about the traces of one tab. The page's types are generated from
//! those here: see `protocol`.

mod export;
mod flame;
mod outline;
mod page;
pub mod protocol;
mod tables;
mod tree;

use crate::base::options::{Options, Settings};
use crate::base::{Refusal, Result};
use crate::chart::{self, Caption, Drawing, Pointer, Scene, View};
use crate::load::Job;
use crate::model::Recording;
use crate::present::Presentation;
use crate::present::combine::{self, Mode};
use serde::Deserialize;
use serde_json::{Value, json};
use std::rc::Rc;

/// Every question carries the whole view, so an answer never depends on an earlier question.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Context {
    options: Options,
    view: View,
    /// Of the charts, in CSS pixels.
    width: f64,
    scale: f64,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Outline {},
    Selection {},
    /// Works out what the first selection would otherwise wait for.
    Prepare {},
    /// How many rows the CSV of the series in view has.
    SeriesRows {},
    Probe(Pointer),
    Step {
        panel: String,
        time: f64,
        forward: bool,
    },
    Table(tables::Request),
    Tree(tree::Request),
    Flame(flame::FlameWindow),
    FlameBox(flame::FlameSpot),
    FlameStack(flame::FlameChoice),
    FlameStep(flame::FlameMove),
    FlameRanking(flame::FlameRanks),
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    Axis,
    Overview(f64),
    Panel(String, f64),
    Picture,
}

pub struct Session {
    jobs: Vec<Job>,
    mode: Mode,
    /// One for each job.
    parts: Vec<Presentation>,
    /// Where each part's time zero lies on the tab's axis.
    delays: Vec<i64>,
    /// What the tab shows, where that is made of several parts.
    combined: Option<Presentation>,
    tables: tables::Cache,
    tree: tree::Cache,
    flame: flame::Cache,
}

impl Session {
    pub fn new(traces: Vec<(Job, Recording)>, mode: Mode) -> Result<Self> {
        let (jobs, traces): (Vec<Job>, Vec<Rc<Recording>>) =
            traces.into_iter().map(|(job, trace)| (job, Rc::new(trace))).unzip();
        let ((tables, tree), delays) = (Default::default(), combine::delays(&traces, mode)?);
        let mut session = Self {
            jobs,
            mode,
            parts: Vec::new(),
            delays,
            combined: None,
            tables,
            tree,
            flame: Default::default(),
        };
        let (settings, own) = session.settings(&Options::default())?;
        session.analyse(traces, &settings, own)?;
        Ok(session)
    }

    /// Those of the tab, and those of each part.
    fn settings(&self, options: &Options) -> Result<(Settings, Vec<Settings>)> {
        let own = self.delays.iter().enumerate().map(|(index, delay)| {
            Ok(Settings::parse(&options.of_run(index))?.for_later_start(*delay))
        });
        Ok((Settings::parse(options)?, own.collect::<Result<_>>()?))
    }

    fn analyse(
        &mut self,
        traces: Vec<Rc<Recording>>,
        settings: &Settings,
        own: Vec<Settings>,
    ) -> Result<()> {
        let parts = traces.into_iter().zip(own).map(|(trace, own)| Presentation::new(trace, own));
        let parts: Vec<Presentation> = parts.collect::<Result<_>>()?;
        self.combined = combine::combine(&parts, self.mode, settings)?;
        self.parts = parts;
        self.tables = tables::Cache::default();
        Ok(())
    }

    fn shown(&self) -> &Presentation {
        self.combined.as_ref().unwrap_or(&self.parts[0])
    }

    /// Judges again only if that is affected.
    fn apply_options(&mut self, options: &Options) -> Result<()> {
        let (settings, own) = self.settings(options)?;
        if self.parts.iter().zip(&own).all(|(part, own)| part.settings.judges_like(own)) {
            self.parts.iter_mut().zip(own).for_each(|(part, own)| part.settings = own);
        } else {
            let traces = self.parts.iter().map(|part| part.recording.clone()).collect();
            self.analyse(traces, &settings, own)?;
        }
        self.combined.iter_mut().for_each(|combined| combined.settings = settings.clone());
        Ok(())
    }

    fn scene<'a>(&'a self, context: &'a Context) -> Scene<'a> {
        Scene::new(self.shown(), &context.view, context.width, context.scale)
    }

    fn graph(&mut self, view: &flame::FlameView) -> Result<&mut flame::Graph> {
        self.flame.graph(&self.parts, self.mode, view)
    }

    pub fn ask(&mut self, context: &Context, question: &Question) -> Result<Value> {
        self.apply_options(&context.options)?;
        let shown = self.combined.as_ref().unwrap_or(&self.parts[0]);
        Ok(match question {
            Question::Outline {} => {
                let flame = flame::info(&self.parts, self.mode);
                json!(outline::outline(&self.scene(context), &self.jobs, flame))
            }
            Question::Selection {} => {
                let tables = self.tables.range_tables(shown).to_vec();
                json!(outline::selection(&self.scene(context), &tables))
            }
            Question::Prepare {} => shown.tables_of_range(crate::base::TimeRange::ALL).len().into(),
            Question::SeriesRows {} => export::series_rows(&self.scene(context)).into(),
            Question::Probe(pointer) => json!(self.scene(context).probe(pointer)),
            Question::Step { panel, time, forward } => {
                json!(self.scene(context).step(panel, *time as i64, *forward))
            }
            Question::Table(request) => json!(self.tables.page(shown, request)),
            Question::Flame(window) => json!(self.graph(&window.view)?.lay_out(window)),
            Question::FlameBox(spot) => json!(self.graph(&spot.view)?.box_at(spot)),
            Question::FlameStack(choice) => json!(self.graph(&choice.view)?.stack(&choice.token)),
            Question::FlameStep(to) => {
                json!(self.graph(&to.view)?.step(to.from.as_deref(), to.step))
            }
            Question::FlameRanking(of) => json!(self.graph(&of.view)?.ranking(of.list, &of.view)),
            Question::Tree(request) => json!(self.tree.page(&shown.recording, request)),
        })
    }

    pub fn draw(&mut self, context: &Context, layer: &Layer) -> Result<Drawing> {
        self.apply_options(&context.options)?;
        let scene = self.scene(context);
        match layer {
            Layer::Axis => Ok(scene.draw_axis(true)),
            Layer::Overview(height) => Ok(scene.draw_overview(*height)),
            Layer::Panel(id, height) => {
                let panel = scene.presentation.panels.iter().find(|panel| panel.id == *id);
                panel
                    .map(|panel| scene.draw_panel(panel, *height))
                    .ok_or_else(|| Refusal::new("there is no such panel"))
            }
            Layer::Picture => Ok(chart::picture(&scene, Caption::Included)),
        }
    }
}

#[cfg(test)]
mod tests;
