"""Writers for the formats that have no Python package among the test dependencies, and for DICOM."""
import gzip
import struct

import numpy as np
import pydicom
from pydicom import uid

DM_TAG_TYPES = {"i2": 2, "i4": 3, "u2": 4, "u4": 5, "f4": 6, "f8": 7, "i1": 9, "u1": 10, "i8": 11, "u8": 12}
DM_IMAGE_TYPES = {"i2": 1, "f4": 2, "c8": 3, "u1": 6, "i4": 7, "i1": 9, "u2": 10, "u4": 11, "f8": 12,
                  "c16": 13, "i8": 39, "u8": 40}
NRRD_TYPES = {"u1": "uchar", "i1": "signed char", "u2": "unsigned short", "i2": "int16_t", "u4": "uint",
              "i4": "int", "u8": "ulonglong", "i8": "long long int", "f4": "float", "f8": "double"}


def dm_image(data, scales=(), name="image", code=None):
    """`scales` are (spacing, unit) in C order."""
    return {"Name": name, "ImageData": {
        "Calibrations": {"Dimension": [{"Scale": np.float32(step), "Units": unit}
                                       for step, unit in reversed(scales)]},
        "Data": data.ravel(), "DataType": np.uint32(code or DM_IMAGE_TYPES[data.dtype.str[1:]]),
        "Dimensions": [np.uint32(length) for length in reversed(data.shape)]}}


def dm_file(images, version=3, order="<"):
    """A DigitalMicrograph file with a thumbnail before the images, as the program writes it."""
    def counts(*values):
        return struct.pack(f">{len(values)}{'I' if version == 3 else 'Q'}", *values)

    def value(data):
        if isinstance(data, str):
            data = np.frombuffer(data.encode("utf-16-le"), "<u2")
        codes = [DM_TAG_TYPES[data.real.dtype.str[1:]]]
        if data.dtype.kind == "c":
            codes = [15, 0, 2, 0, *codes, 0, *codes]
        if data.ndim:
            codes = [20, *codes, data.size]
        stored = np.asarray(data).astype(data.dtype.newbyteorder(order))
        return b"%%%%" + counts(len(codes), *codes) + stored.tobytes()

    def group(tags):
        content = b"\0\0" + counts(len(tags))
        for name, tag in tags.items() if isinstance(tags, dict) else (("", tag) for tag in tags):
            is_group = isinstance(tag, (dict, list))
            body = group(tag) if is_group else value(tag)
            content += struct.pack(">BH", 20 if is_group else 21, len(name)) + name.encode()
            content += (counts(len(body)) if version == 4 else b"") + body
        return content

    thumbnail = dm_image(np.zeros((2, 2), "i4"), code=23)
    root = group({"ImageList": [thumbnail, *images], "Thumbnails": [{"ImageIndex": np.uint32(0)}]})
    return struct.pack(">I", version) + counts(len(root)) + struct.pack(">I", order == "<") + root + bytes(8)


def nrrd_file(data, *fields, encoding="raw", attached=True):
    header = ["NRRD0005", "# a comment", f"type: {NRRD_TYPES[data.dtype.str[1:]]}", f"dimension: {data.ndim}",
              "sizes: " + " ".join(map(str, data.shape[::-1])), f"encoding: {encoding}", "note:=a: b",
              "endian: " + ("big" if data.dtype.byteorder == ">" else "little"), *fields, ""]
    body = {"raw": data.tobytes(), "gzip": gzip.compress(data.tobytes(), mtime=0),
            "ascii": " ".join(map(str, data.ravel())).encode() + b"\n"}.get(encoding, b"")
    return "\n".join(header).encode() + (b"\n" + body if attached else b"")


def bmp_file(width, height, bits, compression, table, pixels):
    """`table` is the palette, or the masks of red, green and blue."""
    start = 54 + len(table)
    return b"BM" + struct.pack("<I4xIIiiHHI20x", start + len(pixels), start, 40, width, height, 1, bits,
                               compression) + table + pixels


def lsm_info(frames, slices, sizes, interval):
    """The start of the tag that Zeiss confocal microscopes write. `sizes` are x, y and z in metres."""
    return struct.pack("<Ii5i12x3d48xd", 0x0400494C, 120, 6, 4, slices, 1, frames, *sizes, interval)


def dicom_item(**values):
    result = pydicom.Dataset()
    result.update(values)
    return result


def dicom_image(data, syntax=uid.ExplicitVRLittleEndian, **values):
    colour = values.get("SamplesPerPixel") == 3
    shape = data.shape[:-1] if colour else data.shape
    kind = uid.EnhancedCTImageStorage if len(shape) == 3 else uid.CTImageStorage
    bits = 8 * data.itemsize
    file = dicom_item(
        SOPClassUID=uid.SecondaryCaptureImageStorage if colour else kind, SOPInstanceUID="1.2.3.4",
        SeriesInstanceUID="1.2.3", SeriesNumber=1, Rows=shape[-2], Columns=shape[-1], SamplesPerPixel=1,
        PhotometricInterpretation="MONOCHROME2", BitsAllocated=bits, BitsStored=bits, HighBit=bits - 1,
        PixelRepresentation=int(data.dtype.kind == "i"))
    if len(shape) == 3:
        file.NumberOfFrames = shape[0]
    file.file_meta = pydicom.dataset.FileMetaDataset()
    file.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian if syntax == uid.RLELossless else syntax
    file.is_little_endian = syntax != uid.ExplicitVRBigEndian
    file.is_implicit_VR = syntax == uid.ImplicitVRLittleEndian
    file.PixelData = (data if file.is_little_endian else data.byteswap()).tobytes()
    file.update(values)
    if syntax == uid.RLELossless:
        file.compress(syntax, data, encoding_plugin="pydicom")
    return file
