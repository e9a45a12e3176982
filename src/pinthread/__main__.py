from pinthread.cli import main

main()
