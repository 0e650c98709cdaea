title: "spacy-semtable"
description: "Train, evaluate and package a model that finds supporting facts. See docs/training.md."

vars:
  # default, lexical, fast, paper, or the path of a .cfg file
  config: "default"
  # sample, hotpotqa, or a folder with hotpot-train.json and hotpot-dev.json, or with train.jsonl
  # and dev.jsonl
  corpus: "sample"
  # The most training questions to use; 0 for all
  limit: 10000
  # default, the weights from the srl workflow, or an AllenNLP archive
  labeller: "default"
  # The labeller's base encoder: a name or a folder
  encoder: "sentence-transformers/all-MiniLM-L6-v2"
  # A pipeline that sets doc.ents, for semtable.EntityMatcher.v1
  ner: ""
  # A Python file with your own registered functions
  code: ""
  # The GPU to train on; -1 for the CPU
  gpu: -1
  # Where the srl, reader, checker and rebuild workflows put their weights
  weights: "training/weights"
  # For the reader workflow: public, or a folder with qa, everyday and shelves (docs/training.md)
  reader_data: "public"
  # The most questions or documents that it takes of each set; 0 for all
  reader_limit: 0
  # For the check workflow: a folder with train.jsonl and dev.jsonl of labelled claims. For the
  # checker workflow: one with wice-train.jsonl and summedits-train.jsonl
  claims: "assets/sample/claims"
  # public, or a folder with ewt-train.jsonl and its companions
  srl_corpus: "public"
  srl_steps: 6000
  # The paper workflow (docs/paper.md). One experiment: table1 to table5, figure1, figure14, ours
  # or variant
  paper_only: "all"
  paper_seeds: 3
  # 0 for those of configs/paper.cfg
  paper_epochs: 0
  # Table 4's training sets, as far as the corpus allows
  paper_sizes: "250,500,1000,2500,5000,50000"
  # The baseline's encoder: a name, a folder, or none
  paper_bert: "sentence-transformers/all-MiniLM-L12-v2"
  # A .cfg file of changes to configs/paper.cfg, to compare with it
  paper_variant: ""

directories: ["assets", "configs", "corpus", "training", "metrics", "packages"]

workflows:
  all: [fetch, convert, annotate, train, evaluate, package]
  srl: [fetch-srl, convert-srl, train-srl, export-srl, evaluate-srl]
  rebuild: [fetch-mix, annotate-mix, train-mix]
  reader: [fetch-reader, search-reader, train-reader]
  check: [train-check, package-check]
  checker: [train-checker]
  paper: [fetch, reproduce]

commands:
  - name: fetch
    help: "Fetch and verify the corpus, and record the hash of each input"
    no_skip: true
    script:
      - >-
        python -m spacy_semtable.training fetch "${vars.corpus}" --config "${vars.config}"
        --labeller "${vars.labeller}" --code "${vars.code}"
    outputs: [corpus/manifest.json, corpus/inputs.json]

  - name: convert
    help: "Hold out a slice of the training questions for tuning, and vary the rest"
    script:
      - python -m spacy_semtable.training convert --config "${vars.config}" --limit ${vars.limit}
    deps: [corpus/manifest.json, corpus/inputs.json]
    outputs: [corpus/train.jsonl, corpus/tune.jsonl]

  - name: annotate
    help: "Label each sentence once, and write Docs with their frames"
    script:
      - >-
        python -m spacy_semtable.training annotate --config "${vars.config}"
        --labeller "${vars.labeller}" --encoder "${vars.encoder}" --ner "${vars.ner}"
        --gpu ${vars.gpu}
    deps: [corpus/inputs.json, corpus/train.jsonl, corpus/tune.jsonl]
    outputs: [corpus/train.spacy, corpus/tune.spacy]

  - name: train
    help: "Train, then calibrate the scores and choose the threshold on the held-out slice"
    script:
      - >-
        python -m spacy_semtable.training train --config "${vars.config}"
        --labeller "${vars.labeller}" --encoder "${vars.encoder}" --ner "${vars.ner}"
        --code "${vars.code}" --gpu ${vars.gpu}
    deps: [corpus/inputs.json, corpus/train.spacy, corpus/tune.spacy]
    outputs: [training/model-best]

  - name: evaluate
    help: "Score the dev questions, with all their passages and with the gold ones only"
    script:
      - python -m spacy_semtable.training evaluate --code "${vars.code}" --gpu ${vars.gpu}
    deps: [corpus/manifest.json, training/model-best]
    outputs: [metrics/dev.json]

  - name: package
    help: "Build a wheel of the trained pipeline"
    no_skip: true
    script:
      - python -m spacy_semtable.training package --code "${vars.code}"
    deps: [corpus/manifest.json, training/model-best]

  - name: fetch-srl
    help: "Fetch and verify PropBank's sentences"
    no_skip: true
    script:
      - python -m spacy_semtable.training fetch-srl "${vars.srl_corpus}"
    outputs: [corpus/propbank/manifest.json]

  - name: convert-srl
    help: "Write them as Docs, holding out a slice for tuning"
    script:
      - python -m spacy_semtable.training convert-srl
    deps: [corpus/propbank/manifest.json]
    outputs: [corpus/srl]

  - name: train-srl
    help: "Train the role labeller from its base encoder"
    script:
      - >-
        python -m spacy_semtable.training train-config configs/srl.cfg training/srl
        --steps ${vars.srl_steps} --encoder "${vars.encoder}" --gpu ${vars.gpu}
    deps: [configs/srl.cfg, corpus/srl]
    outputs: [training/srl/model-last]

  - name: export-srl
    help: "Write its head and its change to the encoder as one small file"
    no_skip: true
    script:
      - python -m spacy_semtable.training export-srl "${vars.weights}" --encoder "${vars.encoder}"
    deps: [training/srl/model-last]

  - name: evaluate-srl
    help: "Score that file on EWT's dev and test sets"
    no_skip: true
    script:
      - python -m spacy_semtable.training evaluate-srl "${vars.weights}" --encoder "${vars.encoder}"
    deps: [corpus/propbank/manifest.json]
    outputs: [metrics/srl.json]

  - name: fetch-mix
    help: "Fetch and verify every set that the lexical and fast models are trained on"
    no_skip: true
    script:
      - >-
        python -m spacy_semtable.training fetch "${vars.corpus}" --mix --folder corpus/mix
        --labeller "${vars.labeller}"
    outputs: [corpus/mix/manifest.json, corpus/mix/inputs.json]

  - name: annotate-mix
    help: "Convert and label them"
    script:
      - python -m spacy_semtable.training convert --folder corpus/mix --limit ${vars.limit}
      - >-
        python -m spacy_semtable.training annotate --folder corpus/mix
        --labeller "${vars.labeller}" --encoder "${vars.encoder}" --gpu ${vars.gpu}
    deps: [corpus/mix/manifest.json, corpus/mix/inputs.json]
    outputs: [corpus/mix/train.spacy, corpus/mix/tune.spacy]

  - name: train-mix
    help: "Train the lexical and fast models from random weights"
    no_skip: true
    script:
      - >-
        python -m spacy_semtable.training rebuild "${vars.weights}" --folder corpus/mix
        --labeller "${vars.labeller}" --encoder "${vars.encoder}" --gpu ${vars.gpu}
    deps: [corpus/mix/train.spacy, corpus/mix/tune.spacy]

  - name: fetch-reader
    help: "Fetch, verify and convert every set that the default model is trained on"
    no_skip: true
    script:
      - python -m spacy_semtable.training fetch-reader "${vars.reader_data}"
    outputs: [corpus/reader/manifest.json]

  - name: search-reader
    help: "Train the search, and build the tables of each question that has none yet"
    no_skip: true
    script:
      - >-
        python -m spacy_semtable.training search-reader --labeller "${vars.labeller}"
        --encoder "${vars.encoder}" --limit ${vars.reader_limit}
    deps: [corpus/reader/manifest.json]

  - name: train-reader
    help: "Fine-tune the ranker, then train the CNN on those tables from random weights"
    no_skip: true
    script:
      - >-
        python -m spacy_semtable.training train-reader "${vars.weights}"
        --labeller "${vars.labeller}" --encoder "${vars.encoder}" --limit ${vars.reader_limit}
    deps: [corpus/reader/manifest.json]

  - name: train-check
    help: "Fine-tune the claim checker, and score it on the dev claims"
    no_skip: true
    script:
      - >-
        python -m spacy_semtable.training train-config configs/check.cfg training/check
        --data "${vars.claims}" --encoder "${vars.encoder}" --gpu ${vars.gpu}
    outputs: [training/check/model-last]

  - name: package-check
    help: "Build a wheel of it"
    no_skip: true
    script:
      - python -m spacy_semtable.training package-checker
    deps: [training/check/model-last]

  - name: train-checker
    help: "Train the shipped claim checker from random weights, on local copies of its sets"
    no_skip: true
    script:
      - >-
        python -m spacy_semtable.training rebuild-checker "${vars.claims}" "${vars.weights}"
        --labeller "${vars.labeller}" --encoder "${vars.encoder}"

  - name: reproduce
    help: "Run those of the paper's experiments that are not finished, and write metrics/paper"
    no_skip: true
    script:
      - >-
        python -m spacy_semtable.training reproduce --only "${vars.paper_only}"
        --seeds ${vars.paper_seeds} --epochs ${vars.paper_epochs} --sizes "${vars.paper_sizes}"
        --bert "${vars.paper_bert}" --variant "${vars.paper_variant}" --limit ${vars.limit}
        --labeller "${vars.labeller}" --encoder "${vars.encoder}" --ner "${vars.ner}"
        --code "${vars.code}" --gpu ${vars.gpu}
    deps: [corpus/manifest.json]
    outputs: [metrics/paper]

# The workflows fetch what they need. `spacy project assets` checks only MD5, so they read keys
# of their own, which spaCy ignores:
#   group    what the file is for
#   sha256   of the download, as other projects recorded it. An asset without one has no recorded
#            hash, and is pinned by the commit in its address
#   content  digests of the files converted from it (see content_digest in training/download.py).
#            XQuAD has none: its download is checked, and its sentences depend on spaCy's version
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
  - dest: assets/downloads/qed-dev.jsonlines
    description: "QED, dev set (2 MB, Wikipedia text under CC BY-SA 3.0)"
    url: https://raw.githubusercontent.com/google-research-datasets/QED/2492920337122918bbfc7d12c1268b9af796c6cf/qed-dev.jsonlines
    extra: true
    group: qed
    content:
      qed.json: "ca16133d0c67e1b30a25e472e298c21315cd8102c3c061dabb4210626f1ca53a"
  - dest: assets/downloads/squad2-dev.json
    description: "SQuAD 2.0, half of its dev set (2 MB, CC BY-SA 4.0)"
    url: https://raw.githubusercontent.com/chrischute/squad/85623adeb9e6639f145081fea9cae2d8f3a26379/data/dev-v2.0.json
    extra: true
    group: squad2
    sha256: "e67e5969b6dc6c1642154740806b79263b77fc048c7c11ee60d534eb48ef81e8"
  - dest: assets/downloads/covid-qa.json
    description: "COVID-QA, with its papers (3 MB, Apache 2.0; the papers have their own licences)"
    url: https://raw.githubusercontent.com/deepset-ai/COVID-QA/fb2eb5e249618457e5359806601086c635c8eb8f/data/question-answering/200423_covidQA.json
    extra: true
    group: covid
    sha256: "ab310b4e39f726e087c8fa3d1787c73771dacddc584977204ebe3cc889ee1264"
  - dest: assets/downloads/selqa-dev.json
    description: "SelQA, dev set (1.5 MB, Apache 2.0)"
    url: https://raw.githubusercontent.com/emorynlp/selqa/fef3d6ac6944e2d4237165d90e5f859c71676bdd/ass/selqa-ass-dev.json
    extra: true
    group: selqa
    sha256: "b4e6687e44a30b486e24d2b06aa3012ec07d61145f3521f35b7d49daae3e0ca4"
  - dest: assets/downloads/selqa-test.json
    description: "SelQA, test set (3 MB, Apache 2.0)"
    url: https://raw.githubusercontent.com/emorynlp/selqa/fef3d6ac6944e2d4237165d90e5f859c71676bdd/ass/selqa-ass-test.json
    extra: true
    group: selqa
    sha256: "ca1184d94cc9030883723fab76ef8180b3cf5fb142549a5648d22f59fe7c6fc6"
  - dest: assets/downloads/clapnq-dev-answerable.jsonl
    description: "CLAPnq, dev questions with an answer (1 MB, Apache 2.0)"
    url: https://raw.githubusercontent.com/primeqa/clapnq/eb26840d130f4dcf4c4c5c12a47d0beffc9cc586/annotated_data/dev/clapnq_dev_answerable.jsonl
    extra: true
    group: clapnq
    sha256: "3eefef4a3d4e34c0f7d2c2eceb9bde263bf43ee8edac1b4fe8d74f8b6a0bdfbe"
  - dest: assets/downloads/clapnq-dev-unanswerable.jsonl
    description: "CLAPnq, dev questions without one (0.8 MB, Apache 2.0)"
    url: https://raw.githubusercontent.com/primeqa/clapnq/eb26840d130f4dcf4c4c5c12a47d0beffc9cc586/annotated_data/dev/clapnq_dev_unanswerable.jsonl
    extra: true
    group: clapnq
    sha256: "a04f4fd625a68a521663d4c0e2b54c74c8067459adcb973a6111602fa54faaac"
  - dest: assets/downloads/contract-nli-test.json
    description: "ContractNLI, test set (2 MB, CC BY 4.0)"
    url: https://raw.githubusercontent.com/shu7bh/Contract-NLI/e6f53de2c7b4e62dcca1c389861a81043fb162fa/dataset/test.json
    extra: true
    group: contracts
    sha256: "460267b56052a2dc5aead98eb35eadef9e6734d5723d37b4a9790e410f812387"
  - dest: assets/downloads/tat-qa-dev.json
    description: "TAT-QA, dev set (1.6 MB, CC BY 4.0)"
    url: https://raw.githubusercontent.com/NExTplusplus/TAT-QA/870accc41953dcde885aabeb963d94aabdc0fbc3/dataset_raw/tatqa_dataset_dev.json
    extra: true
    group: reports
    sha256: "8da095a819af6db3c14877c6df2d4d29960e41d1a63dd1fa853507bd2a616af5"
  - dest: assets/downloads/fairytale-qa.tar.gz
    description: "FairytaleQA's stories and questions (Apache 2.0)"
    url: https://codeload.github.com/uci-soe/FairytaleQAData/tar.gz/a24ddc17364666b7c13a425b9970c87368b03417
    extra: true
    group: tales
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
