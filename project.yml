vars:
  srl_corpus: "public"
workflows:
  srl: [convert-srl, train-srl]
commands:
  - name: convert-srl
    script: ["python -m spacy_semtable.workflow convert-srl '${vars.srl_corpus}' corpus/srl"]
  - name: train-srl
    script: ["python -m spacy train configs/srl.cfg --output training/srl"]

# The workflows fetch what they need. `spacy project assets` checks only MD5, so they read keys
# of their own, which spaCy ignores:
#   group    what the file is for
#   sha256   of the download, as other projects recorded it. An asset without one has no recorded
#            hash, and is pinned by the commit in its address
#   content  digests of the files converted from it (see content_digest in corpus/download.py)
#   strict   other content is an error. Without it, a warning: those converters have not been run
#            on the whole upstream file
# Archives come from codeload.github.com, because spaCy rewrites github.com addresses.
assets:
  - dest: assets/downloads/hotpotqa-train-0.parquet
    description: "HotpotQA, training set, part 1 (166 MB, CC BY-SA 4.0)"
    url: https://huggingface.co/datasets/hotpotqa/hotpot_qa/resolve/1908d6afbbead072334abe2965f91bd2709910ab/distractor/train-00000-of-00002.parquet
    extra: true
    group: hotpotqa-train
    sha256: "76d3bb3048a7cc73c1958107c0c5872a00d7e7d00c105b81e92f6769e7822e68"
  - dest: assets/downloads/hotpotqa-train-1.parquet
    description: "HotpotQA, training set, part 2 (166 MB, CC BY-SA 4.0)"
    url: https://huggingface.co/datasets/hotpotqa/hotpot_qa/resolve/1908d6afbbead072334abe2965f91bd2709910ab/distractor/train-00001-of-00002.parquet
    extra: true
    group: hotpotqa-train
    sha256: "713661628434fbb19fff7392e2e321e4ed107e3c7c7784d0690946e5f722763f"
  - dest: assets/downloads/hotpotqa-dev.parquet
    description: "HotpotQA, distractor dev set (27 MB, CC BY-SA 4.0)"
    url: https://huggingface.co/datasets/hotpotqa/hotpot_qa/resolve/1908d6afbbead072334abe2965f91bd2709910ab/distractor/validation-00000-of-00001.parquet
    extra: true
    group: hotpotqa-dev
    sha256: "c20b638ca82b21d04fe12e14ff417ad05153d4d215a65de54497fca4e972f7c6"
  - dest: assets/downloads/2wiki-train.parquet
    description: "2WikiMultihopQA, training set (343 MB, Wikipedia text under CC BY-SA)"
    url: https://huggingface.co/datasets/xanhho/2WikiMultihopQA/resolve/612bc5039a457880d9e7d84c3b0a4cf154b70e4f/train.parquet
    extra: true
    group: 2wiki
    sha256: "a0f464f1604edf40ad990b605c61c03d56911c106d09ad32becf6afcf3201d52"
  - dest: assets/downloads/xquad.en.json
    description: "English XQuAD (0.6 MB, CC BY-SA 4.0)"
    url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.en.json
    extra: true
    group: xquad
    sha256: "e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29"
    content:
      xquad.json: "e8e4fe394a496845bdcc76d2d44ff01edb426916c9cdc1ef38662efbc4a4344d"
  - dest: assets/downloads/qed-dev.jsonlines
    description: "QED, dev set (2 MB, Wikipedia text under CC BY-SA 3.0)"
    url: https://raw.githubusercontent.com/google-research-datasets/QED/2492920337122918bbfc7d12c1268b9af796c6cf/qed-dev.jsonlines
    extra: true
    group: qed
    content:
      qed.json: "ca16133d0c67e1b30a25e472e298c21315cd8102c3c061dabb4210626f1ca53a"
  - dest: assets/downloads/propbank-release.tar.gz
    description: "PropBank's labels for EWT and MASC, checked through the next two (CC BY-SA 4.0)"
    url: https://codeload.github.com/propbank/propbank-release/tar.gz/4abade0b53ce4a181e1d98b3518101c1a44d395a
    extra: true
    group: srl
  - dest: assets/downloads/ud-english-ewt.tar.gz
    description: "The words of EWT: Universal Dependencies r2.2 (annotations CC BY-SA 4.0)"
    url: https://codeload.github.com/UniversalDependencies/UD_English-EWT/tar.gz/6e064999a75b9c941c515ce1be98352e6f9831e0
    extra: true
    group: srl
    strict: true
    content:
      ewt-train.jsonl: "1243e8245dcb3c996e0ba528a5da534fb2bb310f8b04a1b638053945948912e9"
      ewt-dev.jsonl: "175d5c06a3c2921b54e4d421d99fa262156fb8883111823920680077e712fe9e"
      ewt-test.jsonl: "4660a51894aea85b055759617c773eeb2e630b9f233f6ab3502f3e10709a6859"
  - dest: assets/downloads/masc.tar.gz
    description: "The words of MASC (confirm its licence at anc.org before redistributing)"
    url: https://codeload.github.com/oanc/masc/tar.gz/7a718b01af317f7ed8e330b0edd8db30c162da24
    extra: true
    group: srl
    strict: true
    content:
      masc.jsonl: "7fecf38c30d0601664a095a26e45c2972b70e46357a70973424fd30a1f8b1618"
  - dest: assets/downloads/propbank-frames.tar.gz
    description: "PropBank's rolesets, v3.1 (CC BY-SA 4.0)"
    url: https://codeload.github.com/propbank/propbank-frames/tar.gz/ccafedadc65bbb73e8b0dfff47ade8bf4ae7db3e
    extra: true
    group: srl
    content:
      rolesets.json: "6ccd445ad229c2e4bf07ad59eefeeef0cace32ba905027e58c85fb925a0b9ed9"
