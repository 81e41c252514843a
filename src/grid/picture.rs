//! The bytes of a picture, known to be one.

use std::{fmt, sync::Arc};

use imagesize::ImageType;
use serde::{Deserialize, Serialize};
use serde_with::{base64::Base64, serde_as};

/// A PNG, JPEG or WebP file, undecoded.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct PictureFile(Arc<[u8]>);

#[serde_as]
#[derive(Serialize, Deserialize)]
struct Stored(#[serde_as(as = "Base64")] Vec<u8>);

impl PictureFile {
    pub const MOST_PIXELS: usize = 128_000_000;

    pub fn new(bytes: Vec<u8>) -> Result<Self, String> {
        let (Ok(ImageType::Png | ImageType::Jpeg | ImageType::Webp), Ok(size)) =
            (imagesize::image_type(&bytes), imagesize::blob_size(&bytes))
        else {
            return Err("it is not a PNG, JPEG or WebP picture".into());
        };
        match size.width.saturating_mul(size.height) {
            1..=Self::MOST_PIXELS => Ok(Self(bytes.into())),
            _ => Err(format!(
                "a picture has 1 to {} pixels, not {} by {}",
                Self::MOST_PIXELS,
                size.width,
                size.height
            )),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn pixels(&self) -> [usize; 2] {
        imagesize::blob_size(&self.0).map_or([1; 2], |size| [size.width, size.height])
    }

    /// The same for its clones, and quick to compare.
    pub fn identity(&self) -> usize {
        self.0.as_ptr().addr()
    }
}

impl TryFrom<Stored> for PictureFile {
    type Error = String;

    fn try_from(Stored(bytes): Stored) -> Result<Self, String> {
        Self::new(bytes)
    }
}

impl From<PictureFile> for Stored {
    fn from(file: PictureFile) -> Self {
        Self(file.0.to_vec())
    }
}

impl fmt::Debug for PictureFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "PictureFile({} bytes)", self.0.len())
    }
}
