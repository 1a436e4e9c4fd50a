//! From a photo's bytes to WebP.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, Limits, RgbImage, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};
use pic_scale::{ImageSize, ImageStore, ImageStoreMut, PicScaleError, ResamplingFunction, Scaler};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::header::{Header, Kind};
use crate::base::{limits, panics};

/// libwebp's usual effort of 4 takes nearly three times as long, for files about 4% smaller.
const EFFORT: i32 = 2;
const DAMAGED: &str = "it is damaged, or cut short";

/// A photo that is upright and in sRGB, at the largest width that is made of it.
pub struct Pixels {
    image: RgbaImage,
    header: Header,
    has_alpha: bool,
}

/// As it is stored.
struct Decoded {
    image: RgbaImage,
    has_alpha: bool,
    profile: Option<Vec<u8>>,
}

impl Pixels {
    /// An error is the cause, for a message.
    pub fn read(bytes: &[u8], header: Header, width: u32) -> Result<Self, String> {
        let decode = || match header.kind {
            Kind::Jpeg => decode_jpeg(bytes),
            _ => decode_other(bytes).map_err(|_| DAMAGED),
        };
        let decoded = panics::contained(decode).unwrap_or(Err(DAMAGED))?;
        let mut sides = [width, header.height_at(width)];
        if header.orientation >= 5 {
            sides.reverse();
        }
        // Turning and recolouring come last, when there are few pixels left.
        let mut image = DynamicImage::from(resized(&decoded.image, sides, decoded.has_alpha)?);
        drop(decoded.image);
        if let Some(orientation) = Orientation::from_exif(header.orientation) {
            image.apply_orientation(orientation);
        }
        let image = image.into_rgba8();
        let recoloured = decoded
            .profile
            .and_then(|profile| in_srgb(&image, &profile));
        Ok(Self {
            image: recoloured.unwrap_or(image),
            header,
            has_alpha: decoded.has_alpha,
        })
    }

    pub fn webp(&self, width: u32, quality: u8) -> Result<Vec<u8>, String> {
        let height = self.header.height_at(width);
        let image = resized(&self.image, [width, height], self.has_alpha)?;
        let mut config = webp::WebPConfig::new().map_err(|()| "libwebp can't start")?;
        config.method = EFFORT;
        config.quality = quality.into();
        if self.header.kind == Kind::Png {
            // A screenshot or a diagram takes under a byte for two pixels. At its own size it is
            // smallest without loss, and at others its coloured edges need care.
            let is_drawing = self.header.file_bytes < self.header.pixels() / 2;
            config.lossless = (is_drawing && width == self.header.width).into();
            config.use_sharp_yuv = is_drawing.into();
        }
        let encoded = webp::Encoder::from_rgba(&image, width, height).encode_advanced(&config);
        let encoded = encoded.map_err(|error| format!("libwebp refuses it: {error:?}"))?;
        Ok(encoded.to_vec())
    }
}

/// The `image` crate would fill in a file that is cut short, and guess at the colours of CMYK.
fn decode_jpeg(bytes: &[u8]) -> Result<Decoded, &'static str> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    // In this mode, an early end is an error.
    decoder.set_incremental_mode(true);
    decoder.decode_headers().map_err(|_| DAMAGED)?;
    let (width, height) = decoder.dimensions().ok_or(DAMAGED)?;
    if width as u64 * height as u64 > limits::PHOTO_PIXELS {
        return Err(DAMAGED);
    }
    if matches!(
        decoder.input_colorspace(),
        Some(ColorSpace::CMYK | ColorSpace::YCCK)
    ) {
        return Err("its colours are for print (CMYK)");
    }
    // The rare file that is stored as RGB comes only so.
    let is_rgb = decoder.input_colorspace() == Some(ColorSpace::RGB);
    if is_rgb {
        decoder.set_options(options.jpeg_set_out_colorspace(ColorSpace::RGB));
    }
    let pixels = decoder.decode().map_err(|_| DAMAGED)?;
    let (width, height) = (width as u32, height as u32);
    let image = if is_rgb {
        RgbImage::from_raw(width, height, pixels)
            .map(|image| DynamicImage::from(image).into_rgba8())
    } else {
        RgbaImage::from_raw(width, height, pixels)
    };
    Ok(Decoded {
        image: image.ok_or(DAMAGED)?,
        has_alpha: false,
        profile: decoder.icc_profile(),
    })
}

fn decode_other(bytes: &[u8]) -> image::ImageResult<Decoded> {
    const MOST_BYTES_A_PIXEL: u64 = 8;
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut allowed = Limits::default();
    allowed.max_alloc = Some(limits::PHOTO_PIXELS * MOST_BYTES_A_PIXEL);
    reader.limits(allowed.clone());
    let mut decoder = reader.into_decoder()?;
    allowed.reserve(decoder.total_bytes())?;
    Ok(Decoded {
        has_alpha: decoder.color_type().has_alpha(),
        profile: decoder.icc_profile()?,
        image: DynamicImage::from_decoder(decoder)?.into_rgba8(),
    })
}

fn resized(image: &RgbaImage, sides: [u32; 2], has_alpha: bool) -> Result<RgbaImage, String> {
    let mut resized = RgbaImage::new(sides[0], sides[1]);
    let from = ImageSize::new(image.width() as usize, image.height() as usize);
    let to = ImageSize::new(sides[0] as usize, sides[1] as usize);
    let mut resample = || -> Result<(), PicScaleError> {
        let source = ImageStore::<u8, 4>::from_slice(image, from.width, from.height)?;
        let mut target = ImageStoreMut::<u8, 4>::from_slice(&mut resized, to.width, to.height)?;
        let plan =
            Scaler::new(ResamplingFunction::Lanczos3).plan_rgba_resampling(from, to, has_alpha)?;
        plan.resample(&source, &mut target)
    };
    resample().map_err(|error| format!("it can't be resized: {error}"))?;
    Ok(resized)
}

/// `None` for a profile of greys, and for one that is damaged, which browsers ignore too.
fn in_srgb(image: &RgbaImage, profile: &[u8]) -> Option<RgbaImage> {
    let convert = || {
        let profile = ColorProfile::new_from_slice(profile).ok()?;
        if profile.color_space != DataColorSpace::Rgb {
            return None;
        }
        let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
        let transform = profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, options);
        let mut converted = RgbaImage::new(image.width(), image.height());
        transform.ok()?.transform(image, &mut converted).ok()?;
        Some(converted)
    };
    panics::contained(convert)?
}
