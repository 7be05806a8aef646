//! Adds, moves and removes obstacles, and opens and shuts doors.

use super::Editor;
use super::rebuild::Redo;
use crate::scene::placed::Placed;
use crate::{Door, ErrorKind, Nav, Obstacle, Result};

impl Nav {
    /// The obstacles that the navmeshes have been cut with, by id. Doors are among them.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (u32, &Obstacle)> {
        let obstacles = self.world().scene.obstacles.iter();
        Vec::from_iter(obstacles.map(|(id, placed)| (id as u32, &placed.obstacle))).into_iter()
    }

    /// The one of those that has this id.
    pub fn obstacle(&self, id: u32) -> Option<&Obstacle> {
        Some(&self.world().scene.obstacles.get(id.into())?.obstacle)
    }
}

impl Editor {
    /// Adds an obstacle or a [door](Obstacle::with_door) under an id of your choice.
    ///
    /// # Errors
    /// The id is in use, or the shape is not valid or is beyond a limit.
    #[doc(alias = "addObstacle")]
    pub fn add_obstacle(&mut self, id: u32, obstacle: Obstacle) -> Result<()> {
        if self.wanted.obstacles.get(id.into()).is_some() {
            return Err(ErrorKind::Occupied.because(format_args!(
                "there is an obstacle {id} already; remove it first, or choose another id"
            )));
        }
        self.set_obstacle(id, Some(obstacle))
    }

    /// Gives an obstacle a new place or shape.
    ///
    /// # Errors
    /// There is no such obstacle, or the shape is not valid or is beyond a limit.
    pub fn move_obstacle(&mut self, id: u32, obstacle: Obstacle) -> Result<()> {
        self.wanted_obstacle(id)?;
        self.set_obstacle(id, Some(obstacle))
    }

    /// Removes an obstacle.
    ///
    /// # Errors
    /// There is no such obstacle.
    #[doc(alias = "removeObstacle")]
    pub fn remove_obstacle(&mut self, id: u32) -> Result<()> {
        self.wanted_obstacle(id)?;
        self.set_obstacle(id, None)
    }

    /// Opens a [door](Obstacle::with_door), unless it is open.
    ///
    /// # Errors
    /// No door has this id.
    pub fn open_door(&mut self, id: u32) -> Result<()> {
        self.set_door(id, true)
    }

    /// Shuts a door, unless it is shut. One who stands in it can still walk out.
    ///
    /// # Errors
    /// No door has this id.
    pub fn shut_door(&mut self, id: u32) -> Result<()> {
        self.set_door(id, false)
    }

    fn set_door(&mut self, id: u32, is_open: bool) -> Result<()> {
        let obstacle = self.wanted_obstacle(id)?;
        let mut door: Door = obstacle.door().ok_or_else(|| {
            ErrorKind::NotFound.because(format_args!("obstacle {id} is no door; add it as one"))
        })?;
        if std::mem::replace(&mut door.is_open, is_open) == is_open {
            return Ok(());
        }
        self.set_obstacle(id, Some(obstacle.clone().with_door(door)))
    }

    fn wanted_obstacle(&self, id: u32) -> Result<&Obstacle> {
        let unknown = || {
            ErrorKind::NotFound.because(format_args!(
                "there is no obstacle {id}; use the id that it was added with"
            ))
        };
        self.wanted.obstacles.get(id.into()).map(|it| &it.obstacle).ok_or_else(unknown)
    }

    fn set_obstacle(&mut self, id: u32, obstacle: Option<Obstacle>) -> Result<()> {
        let (scene, world) = (&mut self.wanted, self.nav.world());
        let new = obstacle.map(|it| Placed::new(it, &scene.plan.settings)).transpose()?;
        new.iter().try_for_each(|it| it.check_limits(&scene.plan.settings))?;
        for bounds in new.iter().chain(scene.obstacles.get(id.into())).map(|it| it.volume.bounds())
        {
            self.obstructed.push(bounds);
            let area = scene.plan.cut_places(bounds);
            // Geometry that waits may bring tiles where there are none yet.
            let mut places = world.places_in(area);
            places.extend(
                area.places_in(&scene.tiles).into_iter().chain(area.places_in(&scene.added)),
            );
            for (place, agent) in places
                .into_iter()
                .flat_map(|it| (0..world.agents.len()).map(move |agent| (it, agent)))
            {
                self.dirty.entry((agent, place)).or_insert(Redo::Cut);
            }
        }
        match new {
            Some(placed) => scene.set_obstacle(id, placed),
            None => scene.obstacles.remove(id.into()),
        }
        Ok(())
    }
}
