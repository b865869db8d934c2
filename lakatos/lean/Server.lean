import Lean
open Lean Elab

def run (source : String) (env : Environment) : IO Command.State := do
  let result ← IO.processCommands (Parser.mkInputContext source "request") {} (Command.mkState env {} {})
  return result.commandState

/-- Each line of input is Lean source as a JSON string, and each line of output its messages as a JSON array.
The declarations of the first request stay; those of later ones do not. -/
unsafe def main : IO Unit := do
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let mut env ← importModules #[{ module := `Init }] {} (loadExts := true)
  let mut isFirst := true
  let input ← IO.getStdin
  let output ← IO.getStdout
  while true do
    let .ok source := Json.parse (← input.getLine) >>= Json.getStr? | return
    let state ← run source env
    if isFirst then env := state.env
    isFirst := false
    let messages ← state.messages.toList.mapM fun message => message.toJson
    output.putStrLn (toJson messages).compress
    output.flush
