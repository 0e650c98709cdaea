vars:
  srl_corpus: "public"
workflows:
  srl: [convert-srl, train-srl]
commands:
  - name: convert-srl
    script: ["python -m spacy_semtable.workflow convert-srl '${vars.srl_corpus}' corpus/srl"]
  - name: train-srl
    script: ["python -m spacy train configs/srl.cfg --output training/srl"]
