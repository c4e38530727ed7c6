name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    name: Check, test and compile
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Install the programs that the tests compare with
        uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: peers
          create-args: --channel conda-forge actionlint=1.7.12 calculix=2.23 gmsh=4.15.2 meshio=5.3.5 vtk-base=9.7.0
          cache-environment: true
      - run: echo "$MAMBA_ROOT_PREFIX/envs/peers/bin" >> "$GITHUB_PATH"
      - run: deno task check
      - run: deno task schemas --check
      - run: actionlint
      - run: deno task test
      - run: deno task compile
      - run: MODELCRAFT_EXECUTABLE=$PWD/modelcraft deno test -A tests/e2e/process tests/e2e/run_test.ts
      - uses: actions/upload-artifact@v7
        with:
          name: modelcraft
          path: modelcraft

  # Neither of the jobs below sets up Node or Deno: the executable is all that they have.
  oracle:
    name: Oracle, shard ${{ matrix.shard }}
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: modelcraft
      - run: chmod +x modelcraft
      - run: ./modelcraft oracle --check --shard ${{ matrix.shard }}/${{ strategy.job-total }} --json > shard-${{ matrix.shard }}.json
      - run: ./modelcraft oracle --replay --quick --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  report:
    name: Oracle
    needs: oracle
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: chmod +x modelcraft
      - run: ./modelcraft oracle --merge shard-*.json --check --junit oracle.xml
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: junit
          path: oracle.xml
