# Written by `grade init gitlab`. This mark is advice: the instructor's own run is the record.
check:
  image: python:@@python
  timeout: 20 minutes
  interruptible: true
  script:
    - rm -f grade-report.xml
@@{compilers}    - python -I -m pip install --quiet -r @@requirements
    - python -I -m grader check --if-begun --junit grade-report.xml
  artifacts:
    when: always
    reports:
      junit: grade-report.xml
