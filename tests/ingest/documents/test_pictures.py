import pytest
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from dubito.errors import InputError
from dubito.ingest.documents.evidence import read_document, read_evidence

SAID = ["The Tessel bridge cost £1,480,000 in 2019.", "Nel 2023 la città ha speso il 12,5% in più."]


def picture(text, colours=("black", "white")):
    image = Image.new("RGB", (900, 140), colours[1])
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 26)
    ImageDraw.Draw(image).text((20, 50), text, colours[0], font)
    return image


@pytest.mark.parametrize(("name", "text"), [("a.png", SAID[0]), ("a.jpg", SAID[1]), ("scan.pdf", SAID[0])])
def test_a_picture_is_read_exactly_and_marked_as_recognised(tmp_path, name, text):
    picture(text).save(tmp_path / name)
    [paragraph], [warning] = read_evidence([tmp_path / name])
    assert (paragraph.text, paragraph.recognised) == (text, True)
    assert "text recognition" in warning


def test_a_dark_photograph_that_lies_on_its_side(tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    picture(SAID[0], ("white", "black")).rotate(90, expand=True).save(tmp_path / "a.jpg", exif=turned)
    assert read_document(tmp_path / "a.jpg")[0].text == SAID[0]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_screenshot_that_does_not_say_that_it_is_turned(tmp_path, angle):
    picture(SAID[0]).rotate(angle, expand=True).save(tmp_path / "a.png")
    assert read_document(tmp_path / "a.png")[0].text == SAID[0]


def test_a_picture_of_many_lines_is_read_whole_or_refused(tmp_path, monkeypatch):
    lines, image = [f"Pier {n} cost £{n},480 in 2019." for n in range(1, 10)], Image.new("RGB", (450, 460), "white")
    for at, line in enumerate(lines):
        image.paste(picture(line).crop((0, 40, 450, 90)), (0, 50 * at))
    image.convert("P").save(tmp_path / "a.png")
    assert " ".join(paragraph.text for paragraph in read_document(tmp_path / "a.png")) == " ".join(lines)
    monkeypatch.setattr("dubito.ingest.documents.pictures.MAX_PICTURE_LETTERS", 40)
    with pytest.raises(InputError, match="about 40 letters"):
        read_document(tmp_path / "a.png")


def test_too_many_pixels_and_a_cut_file_are_refused(tmp_path):
    Image.new("1", (8000, 8000)).save(tmp_path / "huge.png")
    Image.new("1", (20, 400_000)).save(tmp_path / "tall.png")
    picture(SAID[0]).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:300])
    for name, cause in [("huge.png", "million pixels"), ("tall.png", "on a side"), ("cut.png", "not a picture")]:
        with pytest.raises(InputError, match=cause):
            read_document(tmp_path / name)
