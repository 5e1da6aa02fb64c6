"""The three things that the page shows: a board, a river crossing, and a typed graph."""

from fewest.web.asking import Question
from fewest.web.subjects.graphs import GraphSubject
from fewest.web.subjects.rivers import RiverSubject
from fewest.web.subjects.subject import Playable, Subject
from fewest.web.subjects.tiles import TileSubject


def playable(question: Question) -> Playable:
    return TileSubject(question) if question.has("board") else RiverSubject(question)


def subject(question: Question) -> Subject:
    return GraphSubject(question) if question.has("edges") else playable(question)
