# The grader, with all six toolchains and the test frameworks. See docs/run-a-class/container.md.
FROM docker.io/library/debian:13-slim

# No bubblewrap: a container's default restrictions stop it, so the sandbox is Landlock with seccomp.
# Java's packages do not install without a folder for manuals, which a slim image may lack.
RUN mkdir -p /usr/share/man/man1 \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        ca-certificates git openssh-client python3-venv \
        g++ make default-jdk-headless nodejs npm rustc cargo \
        junit4 junit5 libhamcrest-java libassertj-core-java \
        libgtest-dev libgmock-dev catch2 doctest-dev \
    && rm -rf /var/lib/apt/lists/*

RUN npm install --global --ignore-scripts jest@29 && rm -rf /root/.npm

COPY pyproject.toml README.md /tmp/source/
COPY grader /tmp/source/grader
COPY reference /tmp/source/reference
COPY student_repos/samples /tmp/source/student_repos/samples
RUN python3 -m venv /opt/grader \
    && /opt/grader/bin/pip install --no-cache-dir /tmp/source \
    && rm -rf /tmp/source

# --user may name anyone, even without an account here. So the home is open to all, and USER is set.
RUN useradd --create-home --shell /bin/bash --uid 1000 grader && chmod 1777 /home/grader
ENV PATH=/opt/grader/bin:$PATH HOME=/home/grader USER=grader LANG=C.UTF-8
USER grader
WORKDIR /course
ENTRYPOINT ["grade"]
