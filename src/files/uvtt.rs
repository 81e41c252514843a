//! Universal VTT maps (`.dd2vtt`, `.uvtt`, `.df2vtt`), judged by structure and not by version.

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use itertools::Itertools;
use serde::Deserialize;
use serde_with::{DefaultOnNull, serde_as};

use super::{Fault, Source};
use crate::grid::{
    Door, Feet, Lamp, Map, Picture, PictureFile, Point, Segment, Terrain, bridge_gaps, ease_doors,
};

#[serde_as]
#[derive(Deserialize)]
struct File {
    resolution: Resolution,
    #[serde_as(as = "DefaultOnNull")]
    #[serde(default)]
    line_of_sight: Vec<Vec<Place>>,
    #[serde_as(as = "DefaultOnNull")]
    #[serde(default)]
    objects_line_of_sight: Vec<Vec<Place>>,
    #[serde_as(as = "DefaultOnNull")]
    #[serde(default)]
    portals: Vec<Portal>,
    #[serde_as(as = "DefaultOnNull")]
    #[serde(default)]
    lights: Vec<Light>,
    image: Option<String>,
}

#[derive(Deserialize)]
struct Light {
    position: Place,
    /// In squares. The inner half of it is taken to be bright.
    range: Option<f64>,
    /// AARRGGBB, in hexadecimal.
    color: Option<String>,
}

#[derive(Deserialize)]
struct Resolution {
    #[serde(default)]
    map_origin: Place,
    map_size: Place,
}

/// Its `position` is not read: one exporter gets it wrong.
#[derive(Deserialize)]
struct Portal {
    bounds: [Place; 2],
    closed: Option<bool>,
}

/// In squares, with y down.
#[derive(Clone, Copy, Default, Deserialize)]
struct Place {
    x: f64,
    y: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Export {
    pub map: Map,
    /// Why its picture is left out.
    pub damage: Option<Fault>,
}

pub(super) fn read(source: &Source) -> Result<Export, Fault> {
    let path = &source.path;
    let file: File = serde_json::from_str(&source.text)
        .map_err(|error| Fault::on_line(path, error.line(), format!("not a Universal VTT map: {error}")))?;
    let Resolution { map_size: size, .. } = file.resolution;
    let mut map = Map::filled(size.x.ceil() as i32, size.y.ceil() as i32, Terrain::Floor)
        .map_err(|cause| Fault::new(path, cause))?;

    let lines = file.line_of_sight.iter().chain(&file.objects_line_of_sight);
    map.walls = lines
        .flat_map(|line| line.iter().tuple_windows())
        .filter_map(|(&a, &b)| file.resolution.clip(a, b))
        .collect();
    map.doors = (file.portals.iter())
        .filter_map(|&Portal { bounds: [a, b], closed }| {
            Some(Door { leaf: file.resolution.clip(a, b)?, fills: None, open: closed == Some(false) })
        })
        .collect();
    map.lamps = file.lights.iter().filter_map(|light| file.resolution.lamp(light)).collect();
    map.validate().map_err(|cause| Fault::new(path, cause))?;
    ease_doors(&mut map);
    let segments = map.walls.iter().copied().chain(map.doors.iter().map(|door| door.leaf)).collect_vec();
    map.walls.extend(bridge_gaps(&segments));
    map.validate().map_err(|cause| Fault::new(path, cause))?;

    let picture = file.image.filter(|image| !image.is_empty()).map(|image| decode(&image)).transpose();
    let squares = [size.x as f32, size.y as f32];
    map.picture = picture.clone().ok().flatten().map(|file| Picture { file, at: [0.0; 2], squares });
    let damage = picture.err().map(|cause| Fault::new(path, format!("its picture cannot be used: {cause}")));
    Ok(Export { map, damage })
}

fn decode(image: &str) -> Result<PictureFile, String> {
    PictureFile::new(STANDARD_NO_PAD.decode(image.trim().trim_end_matches('=')).map_err(|_| "it is damaged")?)
}

impl Resolution {
    /// None for one that lies off the picture.
    fn lamp(&self, light: &Light) -> Option<Lamp> {
        let (x, y) = (light.position.x - self.map_origin.x, light.position.y - self.map_origin.y);
        let dim = Feet((light.range? * f64::from(Feet::SQUARE.0)).round() as u32);
        let tint =
            light.color.as_ref().and_then(|hex| u32::from_str_radix(hex.trim_start_matches('#'), 16).ok());
        let colour =
            tint.map(u32::to_be_bytes).map_or(Lamp::FLAME, |[_, red, green, blue]| [red, green, blue]);
        let is_on_it = (0.0..=self.map_size.x).contains(&x) && (0.0..=self.map_size.y).contains(&y);
        is_on_it.then(|| Lamp { at: Point::from_squares(x, y), bright: dim / 2, dim, colour })
    }

    /// The part of a wall that lies on the picture, if it has any length there.
    fn clip(&self, a: Place, b: Place) -> Option<Segment> {
        // A wall drawn along the edge is often a hair outside it.
        const MARGIN: f64 = 0.05;
        let (x, y, dx, dy) = (a.x - self.map_origin.x, a.y - self.map_origin.y, b.x - a.x, b.y - a.y);
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (start, run, size) in [(x, dx, self.map_size.x), (y, dy, self.map_size.y)] {
            let (near, far) = ((-MARGIN - start) / run, (size + MARGIN - start) / run);
            (enters, leaves) = (enters.max(near.min(far)), leaves.min(near.max(far)));
        }
        let [from, to] = [enters, leaves].map(|along| Point::from_squares(x + dx * along, y + dy * along));
        (enters < leaves && from != to).then_some(Segment(from, to))
    }
}
