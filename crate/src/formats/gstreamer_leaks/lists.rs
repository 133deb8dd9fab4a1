//! The last list of one process's live objects. A program can ask for others while it runs.

use super::records::{Fields, Mark};
use crate::base::shorten;
use crate::model::StackId;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Caps can be described in many kilobytes.
const DESCRIPTION_CHARACTERS: usize = 400;

pub struct Object {
    pub type_name: Rc<str>,
    pub address: u64,
    pub description: Box<str>,
    pub ref_count: i64,
    /// Where it was made.
    pub stack: StackId,
    pub references: Vec<(StackId, i32)>,
    /// When it was listed, in seconds.
    pub time: f64,
}

impl Object {
    pub fn new(fields: &Fields<'_>, time: f64) -> Self {
        Self {
            type_name: fields.type_name.into(),
            address: fields.address,
            description: shorten(fields.description, DESCRIPTION_CHARACTERS).into(),
            ref_count: fields.ref_count.into(),
            stack: StackId::EMPTY,
            references: Vec::new(),
            time,
        }
    }
}

#[derive(Default)]
pub struct Lists {
    objects: Vec<Object>,
    /// Into `objects`, by address.
    places: FxHashMap<u64, usize>,
    /// A list has been announced, and none of it has come yet.
    is_announced: bool,
    /// A marked list has begun, and its end has not come.
    is_open: bool,
    /// By the mark that ended the list.
    stated_count: Option<u32>,
    has_marks: bool,
    is_torn_down: bool,
    has_several: bool,
}

impl Lists {
    pub fn mark(&mut self, mark: Mark) {
        self.has_marks = true;
        match mark {
            // `get-live-objects` announces a list too, but logs none.
            Mark::ListStart => self.is_announced = true,
            Mark::ListEnd { objects } => {
                self.begin_announced();
                (self.is_open, self.stated_count) = (false, Some(objects));
            }
            Mark::Teardown if self.is_torn_down => {}
            Mark::Teardown => {
                self.keep_from(self.objects.len());
                self.is_torn_down = true;
            }
        }
    }

    /// Several instances of the tracer each make a final list, and those add up.
    fn begin_announced(&mut self) {
        if std::mem::take(&mut self.is_announced) {
            self.is_open = true;
            if !self.is_torn_down {
                self.keep_from(self.objects.len());
            }
        }
    }

    fn keep_from(&mut self, first: usize) {
        self.objects.drain(..first);
        self.places = self.objects.iter().zip(0..).map(|(it, place)| (it.address, place)).collect();
        self.stated_count = None;
    }

    pub fn add(&mut self, object: Object) {
        self.begin_announced();
        if let Some(&earlier) = self.places.get(&object.address) {
            if self.is_torn_down {
                return;
            }
            self.has_several = true;
            self.keep_from(self.start_of_list(earlier, object.time));
        }
        self.places.insert(object.address, self.objects.len());
        self.objects.push(object);
    }

    /// An address has come again, so an unmarked list has begun since `earlier`, perhaps with new
    /// objects. A list is logged in a burst, so it began after the longest pause.
    fn start_of_list(&self, earlier: usize, now: f64) -> usize {
        let time = |place: usize| self.objects.get(place).map_or(now, |object| object.time);
        let pause = |place: &usize| time(*place) - time(place - 1);
        let starts = earlier + 1..=self.objects.len();
        starts.max_by(|left, right| pause(left).total_cmp(&pause(right))).unwrap_or_default()
    }

    pub fn add_reference(&mut self, address: u64, stack: StackId, change: i32) {
        if let Some(object) = self.objects.last_mut().filter(|object| object.address == address) {
            object.references.push((stack, change));
        }
    }

    pub fn has_list(&self) -> bool {
        self.has_marks || !self.objects.is_empty()
    }

    /// Without marks an empty final list leaves no trace, so the last of several may not be it.
    pub fn is_final(&self, has_final_warning: bool) -> bool {
        self.is_torn_down || (!self.has_marks && (has_final_warning || !self.has_several))
    }

    pub fn is_unfinished(&self) -> bool {
        self.is_open || (self.is_torn_down && self.is_announced)
    }

    /// How many objects the tracer counted that the log lacks.
    pub fn unlisted(&self) -> i64 {
        (i64::from(self.stated_count.unwrap_or(0)) - self.objects.len() as i64).max(0)
    }

    pub fn into_last(self) -> Vec<Object> {
        self.objects
    }
}
