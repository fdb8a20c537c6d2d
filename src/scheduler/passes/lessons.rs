//! What a backfill pass has found out about one shape of job.

use std::hint::select_unpredictable;

use crate::scenario::Time;
use crate::scheduler::state::NEVER;

#[derive(Clone, Default)]
pub struct Lessons {
    pass: u64,
    lessons: Vec<Lesson>,
}

#[derive(Clone)]
struct Lesson {
    time_limit: Time,
    /// No job with at least that limit can be planned before this. The plan only fills up, so this
    /// never stops being true.
    not_before: Time,
    /// The versions of the plan and the machine under which that very limit last found no slot.
    failed_under: Option<u64>,
}

impl Lessons {
    #[inline(always)]
    pub fn not_before(&mut self, pass: u64, versions: u64, time_limit: Time) -> Time {
        if self.pass != pass {
            self.pass = pass;
            self.lessons.clear();
        }
        let mut latest = -NEVER;
        for lesson in &self.lessons {
            if (lesson.time_limit == time_limit) & (lesson.failed_under == Some(versions)) {
                return NEVER;
            }
            latest =
                select_unpredictable(lesson.time_limit <= time_limit, lesson.not_before, -NEVER)
                    .max(latest);
        }
        latest
    }

    #[inline]
    pub fn learn(&mut self, time_limit: Time, not_before: Time, failed_under: Option<u64>) {
        let lesson = Lesson { time_limit, not_before, failed_under };
        match self.lessons.iter_mut().find(|known| known.time_limit == time_limit) {
            Some(known) => *known = lesson,
            None => self.lessons.push(lesson),
        }
    }
}
