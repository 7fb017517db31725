from reference.simulator.cli import main

main()
