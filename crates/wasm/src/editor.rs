//! Changes, streaming and requests.

use walkable::{Changes, Geometry, Obstacle};
use walkable_requests::Service;
use walkable_requests::shared::{LinkOptions as Link, invalid_argument, obstacle, set_obstacle};
use wasm_bindgen::prelude::*;

use crate::convert::{Buffer, Fields, Point, Points, Result, Throw, error, view, whole};
use crate::crowd::Crowd;
use crate::nav::Nav;

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "T.LinkOptions")]
    pub type LinkOptions;
    #[wasm_bindgen(typescript_type = "T.DoorOptions")]
    pub type DoorOptions;
    #[wasm_bindgen(typescript_type = "Record<string, any>")]
    pub type Json;
}

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn stringify(value: &Json) -> Result<Option<String>>;
}

#[wasm_bindgen(js_namespace = JSON)]
extern "C" {
    fn parse(text: &str) -> Json;
}

/// Changes a navmesh. Obstacles, doors and geometry wait for `update`.
/// An obstacle blocks the ground, or with an `area` gives it that area.
#[wasm_bindgen]
pub struct Editor(Service);

/// Tiles that `Nav.fetch` has read and made ready to load.
#[wasm_bindgen]
pub struct Fetched(walkable::Fetched);

#[wasm_bindgen]
impl Nav {
    /// Does the slow part of `Editor.load` ahead of time, for `Editor.loadFetched`.
    pub fn fetch(&self, at: &Point, radius: f32) -> Result<Fetched> {
        self.0.fetch(at, radius).throw().map(Fetched)
    }

    /// An editor that starts from this state, which itself stays as it is.
    pub fn edit(&self) -> Editor {
        Editor(Service::new(self.0.clone()))
    }

    /// The same state for a body of this radius, which is at least the agent's.
    #[wasm_bindgen(js_name = forRadius)]
    pub fn for_radius(&self, radius: f32) -> Result<Nav> {
        self.0.for_radius(radius).throw().map(Self)
    }
}

impl Editor {
    fn set_obstacle(&mut self, id: f64, obstacle: Obstacle, area: Option<f64>) -> Result<()> {
        let obstacle = obstacle.with_area(whole("area", area.unwrap_or(0.0))?);
        set_obstacle(self.0.editor_mut(), whole("id", id)?, obstacle).throw()
    }
}

#[wasm_bindgen]
impl Editor {
    /// The state so far.
    #[wasm_bindgen(getter)]
    pub fn nav(&self) -> Nav {
        Nav(self.0.nav().clone())
    }

    /// The crowd that its requests drive. Set it to have them drive one of yours.
    #[wasm_bindgen(getter)]
    pub fn crowd(&self) -> Crowd {
        Crowd(self.0.shared_crowd())
    }

    /// The crowd that its requests drive.
    #[wasm_bindgen(setter)]
    pub fn set_crowd(&mut self, crowd: &Crowd) {
        self.0.set_shared_crowd(crowd.0.clone());
    }

    /// Rebuilds the tiles that wait, or at most `maxTiles` of them, and gives how many still do.
    pub fn update(
        &mut self,
        #[wasm_bindgen(js_name = maxTiles)] max_tiles: Option<f64>,
    ) -> Result<usize> {
        let editor = self.0.editor_mut();
        match max_tiles {
            Some(most) => editor.update(whole("maxTiles", most)?),
            None => editor.commit(),
        }
        .throw()?;
        Ok(editor.pending())
    }

    /// Adds a box that is turned by `yaw` degrees, or puts it in place of the obstacle with this id.
    #[wasm_bindgen(js_name = setBox)]
    pub fn set_box(
        &mut self,
        id: f64,
        center: &Point,
        #[wasm_bindgen(js_name = halfExtents)] half_extents: &Point,
        yaw: Option<f32>,
        area: Option<f64>,
    ) -> Result<()> {
        self.set_obstacle(id, Obstacle::cuboid(center, half_extents, yaw.unwrap_or(0.0)), area)
    }

    /// Likewise an upright cylinder.
    #[wasm_bindgen(js_name = setCylinder)]
    pub fn set_cylinder(
        &mut self,
        id: f64,
        base: &Point,
        radius: f32,
        height: f32,
        area: Option<f64>,
    ) -> Result<()> {
        self.set_obstacle(id, Obstacle::cylinder(base, radius, height), area)
    }

    /// Likewise the space over an outline, between two heights.
    #[wasm_bindgen(js_name = setPrism)]
    pub fn set_prism(
        &mut self,
        id: f64,
        points: &Points,
        bottom: f32,
        top: f32,
        area: Option<f64>,
    ) -> Result<()> {
        self.set_obstacle(id, Obstacle::prism(points.to_vec(), bottom, top), area)
    }

    /// Likewise a door whose leaf is a box. While it is shut, only a query with its key passes.
    #[wasm_bindgen(js_name = setDoor)]
    pub fn set_door(
        &mut self,
        id: f64,
        center: &Point,
        #[wasm_bindgen(js_name = halfExtents)] half_extents: &Point,
        options: Option<DoorOptions>,
    ) -> Result<()> {
        let options = JsValue::from(options);
        let fields = Fields::new(&options, "yaw, open, key")?;
        let leaf = Obstacle::cuboid(center, half_extents, fields.number("yaw").unwrap_or(0.0));
        let door = obstacle(leaf, None, Some((fields.switch("open", false), fields.whole("key")?)));
        set_obstacle(self.0.editor_mut(), whole("id", id)?, door.throw()?).throw()
    }

    /// Opens a door.
    #[wasm_bindgen(js_name = openDoor)]
    pub fn open_door(&mut self, id: f64) -> Result<()> {
        self.0.editor_mut().open_door(whole("id", id)?).throw()
    }

    /// Shuts a door.
    #[wasm_bindgen(js_name = shutDoor)]
    pub fn shut_door(&mut self, id: f64) -> Result<()> {
        self.0.editor_mut().shut_door(whole("id", id)?).throw()
    }

    /// Removes an obstacle or a door.
    #[wasm_bindgen(js_name = removeObstacle)]
    pub fn remove_obstacle(&mut self, id: f64) -> Result<()> {
        self.0.editor_mut().remove_obstacle(whole("id", id)?).throw()
    }

    /// Adds floors, ramps or walls: three corners for each triangle. The default area is plain ground.
    #[wasm_bindgen(js_name = addGeometry)]
    pub fn add_geometry(&mut self, id: f64, corners: &Points, area: Option<f64>) -> Result<()> {
        let corners = corners.to_vec();
        let (triangles, []) = corners.as_chunks::<3>() else {
            return Err(invalid_argument("a triangle lacks corners; give three for each")).throw();
        };
        let mut geometry = Geometry::new(triangles.iter().copied());
        if let Some(area) = area {
            geometry = geometry.with_area(whole("area", area)?);
        }
        self.0.editor_mut().add_geometry(whole("id", id)?, geometry).throw()
    }

    /// Removes geometry.
    #[wasm_bindgen(js_name = removeGeometry)]
    pub fn remove_geometry(&mut self, id: f64) -> Result<()> {
        self.0.editor_mut().remove_geometry(whole("id", id)?).throw()
    }

    /// Adds a link.
    #[wasm_bindgen(js_name = addLink)]
    pub fn add_link(
        &mut self,
        id: f64,
        from: &Point,
        to: &Point,
        options: Option<LinkOptions>,
    ) -> Result<()> {
        let options = JsValue::from(options);
        let fields = Fields::new(&options, "radius, bothWays, area, flags")?;
        let link = Link {
            id: whole("id", id)?,
            ends: [from.into(), to.into()],
            radius: fields.number("radius"),
            both_ways: fields.choice("bothWays"),
            area: fields.whole("area")?,
            flags: fields.whole("flags")?,
        };
        let link = link.link(self.0.nav().agent_size().radius());
        self.0.editor_mut().add_link(link).throw()
    }

    /// Removes a link.
    #[wasm_bindgen(js_name = removeLink)]
    pub fn remove_link(&mut self, id: f64) -> Result<()> {
        self.0.editor_mut().remove_link(whole("id", id)?).throw()
    }

    /// Sets a link's flags. With none, no path takes it.
    #[wasm_bindgen(js_name = setLinkFlags)]
    pub fn set_link_flags(&mut self, id: f64, flags: f64) -> Result<()> {
        self.0.editor_mut().set_link_flags(whole("id", id)?, whole("flags", flags)?).throw()
    }

    /// Gives flags to the ground of an area in a box.
    #[wasm_bindgen(js_name = setFlags)]
    pub fn set_flags(
        &mut self,
        corner: &Point,
        opposite: &Point,
        area: f64,
        flags: f64,
    ) -> Result<()> {
        self.0
            .editor_mut()
            .set_flags([corner, opposite], whole("area", area)?, whole("flags", flags)?)
            .throw()
    }

    /// Loads the tiles within a radius of a point, and gives how many came.
    pub fn load(&mut self, at: &Point, radius: f32) -> Result<usize> {
        self.0.editor_mut().load(at, radius).throw()
    }

    /// Likewise tiles that `Nav.fetch` has read.
    #[wasm_bindgen(js_name = loadFetched)]
    pub fn load_fetched(&mut self, fetched: &Fetched) -> Result<usize> {
        self.0.editor_mut().load_fetched(fetched.0.clone()).throw()
    }

    /// Unloads the tiles within a radius of a point, and gives how many went. No change is lost.
    pub fn unload(&mut self, at: &Point, radius: f32) -> Result<usize> {
        self.0.editor_mut().unload(at, radius).throw()
    }

    /// What sets the state so far apart from its file, as bytes to store or send. Call `update` first.
    pub fn changes(&self) -> Result<Vec<u8>> {
        walkable_requests::shared::changes(self.0.editor()).throw()
    }

    /// Makes such changes: all of them, or none.
    pub fn apply(&mut self, changes: &Buffer) -> Result<()> {
        self.0.editor_mut().apply(&Changes::from_bytes(&view(changes)?).throw()?).throw()
    }

    /// Answers a request of `walkable query`.
    pub fn request(&mut self, request: &Json) -> Result<Json> {
        let reply = self.0.answer(stringify(request)?.unwrap_or_default());
        reply
            .error()
            .map_or_else(|| Ok(parse(reply.json())), |(kind, message)| Err(error(kind, message)))
    }
}
