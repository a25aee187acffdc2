import pickle

from bioage.chapters import outline


def test_every_chapter_can_be_handed_to_quartos_process():
    assert list(pickle.loads(pickle.dumps(outline()))) == list(outline())
