"""Runs a trained network over sentences of words: int8 on the CPU, or batched PyTorch."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import torch

from ..._abandon import stop_if_abandoned
from ...pretrained.forward import encode
from ...pretrained.pieces import Words, make_words
from ..records import KINDS, Argument, FrameRecord
from .batch import Predicates, make_predicates, windows
from .layers import REACH, Network
from .spans import best_spans, without_repeats


@dataclass
class _Job:
    """One window of one sentence, and what the network has found in it."""

    sentence: int
    words: list[str]
    positions: list[int]  # of `words` in the sentence
    owned: range
    given: Collection[int] | None
    predicates: list[tuple[int, str]] = field(default_factory=list)  # (word, kind)
    rolesets: list[dict[str, float]] = field(default_factory=list)  # each candidate's score
    spans: np.ndarray | None = None  # (frames, words, 3, roles)


class Runtime:
    """A frozen view of a network. Make a new one after the weights change."""

    def __init__(self, network: Network, quantize: bool) -> None:
        self.network = network
        self.device = network.bert.device
        self.sessions = None
        if quantize and self.device.type == "cpu":
            from ...pretrained.export import embedding_tables
            from .graphs import frames_session, words_session

            self.sessions = words_session(network.bert, network.head), frames_session(network.head)
            self.embeddings = embedding_tables(network.bert)

    def label(
        self,
        sentences: Sequence[Sequence[str]],
        verbs_only: bool,
        batch_size: int,
        given: Sequence[Collection[int]] | None = None,
    ) -> list[list[FrameRecord]]:
        """Each sentence's frames by word offsets: for the `given` predicates, or its own."""
        jobs = []
        for i, words in enumerate(sentences):
            kept = self.network.pieces.visible(words)
            visible = [words[k] for k in kept]
            for start, end, owned in windows(visible, self.network.pieces):
                owned = range(owned.start - start, owned.stop - start)
                wanted = None if given is None else given[i]
                jobs.append(_Job(i, visible[start:end], kept[start:end], owned, wanted))
        jobs.sort(key=lambda job: -len(job.words))
        found: list[list[FrameRecord]] = [[] for _ in sentences]
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            for at in range(0, len(jobs), batch_size):
                stop_if_abandoned()
                batch = jobs[at : at + batch_size]
                if self.sessions is None:
                    self._run_torch(batch, verbs_only)
                else:
                    each = pool.map if len(batch) > 1 else map
                    list(each(self._run_int8, batch, [verbs_only] * len(batch)))
                self._decode([job for job in batch if job.predicates], found)
        return [sorted(frames) for frames in found]

    def _choose(
        self, jobs: list[_Job], words: Words, kinds: np.ndarray, verbs_only: bool
    ) -> tuple[Predicates, list[list[str]]]:
        best, likeliest = kinds.argmax(1).tolist(), kinds[:, 1:].argmax(1).tolist()
        heads, candidates, first = [], [], 0
        for job in jobs:
            for i in job.owned:
                own = best[first + i] == 1 if verbs_only else best[first + i] > 0
                if own if job.given is None else job.positions[i] in job.given:
                    job.predicates.append((i, KINDS[likeliest[first + i]]))
                    heads.append(first + i)
                    candidates.append(self.network.inventory.candidates(job.words, i))
            first += len(job.words)
        chosen = np.array(heads, "int64")
        inventory = self.network.inventory
        return make_predicates(words.word_counts, chosen, candidates, inventory), candidates

    @staticmethod
    def _keep(
        jobs: list[_Job], spans: np.ndarray, fits: np.ndarray, names: list[list[str]]
    ) -> None:
        pairs = zip(names, fits.tolist(), strict=True)
        rolesets = [dict(zip(options, scores, strict=False)) for options, scores in pairs]
        first = 0
        for job in jobs:
            last = first + len(job.predicates)
            job.spans, job.rolesets = spans[first:last, : len(job.words)], rolesets[first:last]
            first = last

    def _run_int8(self, job: _Job, verbs_only: bool) -> None:
        assert self.sessions is not None
        words = make_words([job.words], self.network.pieces)
        embedded = self.embeddings[0][words.pieces] + self.embeddings[1][: len(words.pieces)]
        inputs = {"embedded": embedded, "edges": words.edges, "cases": words.cases}
        vectors, kinds = self.sessions[0].run(None, inputs)
        chosen, names = self._choose([job], words, kinds, verbs_only)
        if names:
            distances = (chosen.words.T - chosen.heads).clip(-REACH, REACH) + REACH
            inputs = {"heads": chosen.heads, "distances": distances, "senses": chosen.senses}
            spans, fits = self.sessions[1].run(None, {"vectors": vectors, **inputs})
            spans = spans.reshape(*distances.shape, 3, -1).swapaxes(0, 1)
            self._keep([job], spans, fits + chosen.priors, names)

    @torch.no_grad()
    def _run_torch(self, jobs: list[_Job], verbs_only: bool) -> None:
        head = self.network.head
        words = make_words([job.words for job in jobs], self.network.pieces)
        pieces, counts, edges, cases, _ = (torch.as_tensor(a, device=self.device) for a in words)
        vectors = head.read_words(encode(self.network.bert, pieces, counts), edges, cases)
        chosen, names = self._choose(jobs, words, head.kind(vectors).cpu().numpy(), verbs_only)
        if names:
            heads, rows, mirror, _, senses, priors = (
                torch.as_tensor(array, device=self.device) for array in chosen
            )
            spans, fits = head.read_frames(vectors, heads, rows, mirror, senses)
            self._keep(jobs, spans.cpu().numpy(), (fits + priors).cpu().numpy(), names)

    def _decode(self, jobs: list[_Job], found: list[list[FrameRecord]]) -> None:
        if not jobs:
            return
        inventory = self.network.inventory
        roles, core = inventory.roles, inventory.core
        shape = sum(len(job.predicates) for job in jobs), len(jobs[0].words)
        scores, blocked = np.zeros((*shape, 3, len(roles)), "float32"), np.ones(shape, bool)
        row = 0
        for job in jobs:
            scores[row : row + len(job.predicates), : len(job.words)] = job.spans
            job.spans = None  # a long text has thousands of jobs
            for word, _ in job.predicates:
                blocked[row, : len(job.words)] = False
                blocked[row, word] = True
                row += 1
        rows = zip(scores, blocked, best_spans(scores, blocked), strict=True)
        labellings = (without_repeats(*row, core) for row in rows)
        for job in jobs:
            ends = [position + 1 for position in job.positions]
            for (word, kind), rolesets in zip(job.predicates, job.rolesets, strict=True):
                arguments = tuple(Argument(roles[r], i, j) for r, i, j in next(labellings))
                roleset = inventory.choose(rolesets, {each.role for each in arguments})
                frame = FrameRecord(word, word + 1, roleset, kind, arguments)
                found[job.sentence].append(frame.mapped(job.positions, ends))
