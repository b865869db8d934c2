import LakatosReader
/-! Elaborates a file, finds its theorems with `sorry`, and checks other proofs in their places. Offsets count bytes. -/
open Lean Elab Meta

namespace LakatosTools.Goals

structure Goal where
  before : Place
  after : Command.State
  start : String.Pos.Raw
  stop : String.Pos.Raw
  /-- Which of the command's theorems it is. Only `mutual` has several. -/
  index : Nat
  name : Name
  statement : Option Expr

partial def nodes (wanted : Syntax → Bool) (stx : Syntax) : Array Syntax :=
  if wanted stx then #[stx] else if stx.isQuot then #[] else stx.getArgs.flatMap (nodes wanted)

def hasKeyword (words : List String) (stx : Syntax) : Bool := stx.getArgs.any (words.contains ·.getAtomVal)

def theorems := nodes (hasKeyword ["theorem", "lemma", "example"])

def sorries := nodes (hasKeyword ["sorry", "admit"])

def spliced (source : String) (start stop : String.Pos.Raw) (text : String) : String :=
  String.Pos.Raw.extract source 0 start ++ text ++ String.Pos.Raw.extract source stop source.rawEndPos

/-- Runs the next command, with info trees if it has holes, and gives the syntax and name of its theorem at `index`.
An `example` leaves nothing behind, so it is run as a `def`, written in as many letters. -/
def declare (input : Parser.InputContext) (place : Place) (index : Nat) (cancel : IO.CancelToken) :
    IO (Syntax × Syntax × Name × Place) := do
  let command := (parse input place).1
  let some stx := (theorems command)[index]? | throw (.userError "the theorem does not parse")
  let (input, given) := match stx[0].getAtomVal, stx[0].getRange? with
    | "example", some ⟨start, stop⟩ =>
      (Parser.mkInputContext (spliced input.fileMap.source start stop "def _ex") input.fileName, `_ex)
    | _, _ => (input, (((stx.find? (·.isOfKind ``Parser.Command.declId)).getD stx).find? (·.isIdent) |>.getD .missing).getId)
  let (_, after) ← step input { place with state.infoState.enabled := !(sorries stx).isEmpty } cancel
  let full := if given.getRoot == `_root_ then given.replacePrefix `_root_ .anonymous
    else place.state.scopes.head!.currNamespace ++ given
  let hidden := mkPrivateName after.state.env full
  return (command, stx, if after.state.env.contains hidden then hidden else full, after)

/-- The goal at a `sorry`, closed over its context, and its description for a client. -/
def hole (state : Command.State) (hasAtoms : Bool) (stx : Syntax) : IO (Option (Expr × Json)) := do
  let some range := stx.getRange? | return none
  let found := state.infoState.trees.toList.flatMap <| InfoTree.foldInfo (init := []) fun context info found =>
    if info.stx.getRange? == some range && info.stx.getKind == stx.getKind then (context, info) :: found else found
  let describe (target : Expr) : MetaM (Expr × Json) := do
    let context ← getLCtx
    let locals := context.decls.toArray.filterMap (·.filter (!·.isImplementationDetail))
    let names := locals.map fun it =>
      let isVisible := (context.findFromUserName? it.userName).any (·.fvarId == it.fvarId)
      if isVisible && !it.userName.hasMacroScopes then some it.userName.toString else none
    let closed ← instantiateMVars <| ← locals.foldrM (init := target) fun it body => do
      let body := (← instantiateMVars body).abstract #[it.toExpr]
      return .forallE it.userName it.type (body.instantiate1 (it.value?.getD (.bvar 0))) it.binderInfo
    let reading ← withLCtx {} {} (Reader.proposition closed hasAtoms)
    return (closed, json% { start: $(range.start.byteIdx), stop: $(range.stop.byteIdx), context: $names,
      isTactic: $(!stx.isOfKind ``Parser.Term.sorry), reading: $reading })
  found.findSomeM? fun
    | (context, .ofTacticInfo info) => info.goalsBefore.head?.mapM fun goal =>
      context.runMetaM {} (goal.withContext do describe (← goal.getType))
    | (context, .ofTermInfo info) => context.runMetaM info.lctx do describe (← inferType info.expr)
    | _ => pure none

/-- Whether an example's proof is nothing but `sorry` or `by sorry`. -/
def isBare (stx : Syntax) : Bool :=
  let words := (nodes (fun part => part.isAtom || part.isIdent) stx[2]).toList.map (·.getAtomVal)
  [[":=", "sorry"], [":=", "by", "sorry"], [":=", "by", "admit"]].contains words

def describe (input : Parser.InputContext) (before : Place) (index : Nat) (cancel : IO.CancelToken) :
    IO (Place × Option (Goal × Json)) := do
  let (command, stx, name, after) ← declare input before index cancel
  let (some info, some ⟨start, stop⟩) := (after.state.env.find? name, command.getRange?) | return (after, none)
  if after.state.messages.hasErrors || !(← inState after.state (isProp info.type)) then return (after, none)
  -- To fill a `sorry` in the statement would change the theorem.
  let holes ← if info.type.hasSorry then pure #[] else (sorries stx).filterMapM (hole after.state false)
  let isExample := stx[0].getAtomVal == "example"
  -- An example takes in whichever section variables its proof uses, so only its goal says what it claims.
  let statement := if isExample then holes[0]?.filter (fun _ => isBare stx) |>.map (·.1) else some info.type
  let (reading, text) ← inState after.state do
    let reading ← statement.mapM fun type => match holes.find? (·.1.equal type) with
      | some (_, described) => pure (described.getObjValD "reading")
      | none => Reader.proposition type
    return (reading, (← ppExpr (statement.getD info.type)).pretty 100000)
  let line := (input.fileMap.toPosition (stx.getPos?.getD start)).line
  let shownName := if isExample then s!"example_{line}" else (privateToUserName name).toString
  return (after, some ({ before, after := { after.state with infoState := {} }, start, stop, index, name, statement },
    json% { name: $shownName, line: $line, text: $text, start: $(start.byteIdx), stop: $(stop.byteIdx),
      reading: $reading, holes: $(holes.map (·.2)) }))

/-- `setup` is what `lake setup-file` says about the file. Unlike `lean`, this writes `olean` in spite of errors. -/
unsafe def openFile (input : Parser.InputContext) (setup : Json) (olean : Option String)
    (cancel : IO.CancelToken) : IO (Array Goal × Json) := do
  let (header, parser, messages) ← Parser.parseHeader input
  let options := (setup.getObjValAs? LeanOptions "options").toOption.getD {} |>.toOptions
  let module := (setup.getObjValAs? Name "name").toOption.getD `_stdin
  enableInitializersExecution
  let mut (env, messages) ← processHeader header options messages input (mainModule := module)
  let options := (← Language.Lean.reparseOptions options).setBool `linter.unusedVariables false
  let mut place : Place := { parser, state := Command.mkState env {} options }
  let mut (goals, described) := (#[], #[])
  let canGoOn := !messages.hasErrors
  while canGoOn do
    let command := (parse input place).1
    let mut next := none
    for stx in theorems command, index in [0:1000000] do
      unless (sorries stx).isEmpty do
        let (after, found) ← describe input place index cancel
        if stx[0].getAtomVal != "example" then next := some after
        if let some (goal, json) := found then (goals, described) := (goals.push goal, described.push json)
    place ← next.getDM (Prod.snd <$> step input place cancel)
    messages := place.state.messages.toList.filter (·.severity == .error) |>.foldl (·.add ·) messages
    place := { place with state.infoState := { enabled := false } }
    if Parser.isTerminalCommand command then break
  if let some path := olean then writeModule place.state.env path
  let hasMathlib := env.header.moduleNames.any (·.getRoot == `Mathlib)
  return (goals, json% { goals: $described, hasMathlib: $hasMathlib, messages: $(← messagesJson messages) })

def verdict (state : Command.State) (name : Name) (holes : Array Json := #[]) : IO Json := do
  if let some error ← firstError state.messages then return json% { error: $error }
  -- `#guard_msgs` can drop the error, and a name that is not declared has no axioms.
  unless state.env.contains name do return json% { error: "the theorem is not declared" }
  return json% { axioms: $(← inState state (collectAxioms name)), holes: $holes }

/-- Runs the file's own text from the goal's command on, with `text` in that command's place. -/
def attempt (input : Parser.InputContext) (goal : Goal) (text : String) (cancel : IO.CancelToken) : IO Json := do
  let input := Parser.mkInputContext (spliced input.fileMap.source goal.start goal.stop text) input.fileName
  let (command, stx, name, after) ← declare input goal.before goal.index cancel
  unless after.state.messages.hasErrors || command.getTailPos? == some (goal.start + text) do
    return json% { error: "the proof runs into the text after it" }
  verdict after.state name ((← (sorries stx).filterMapM (hole after.state true)).map (·.2))

/-- Checks a proof of `False` from the goal's statement, which it calls `lakatos_claim`. -/
def refute (goal : Goal) (proof : String) (cancel : IO.CancelToken) : IO Json := do
  let some type := goal.statement | return json% { error: "it has no statement" }
  let levels := (collectLevelParams {} type).params.toList
  let type := type.instantiateLevelParams levels (levels.map fun _ => .zero)
  let env ← inState goal.after do
    addDecl (.axiomDecl { name := `lakatos_claim, levelParams := [], type, isUnsafe := false })
    getEnv
  let { opts, currNamespace, openDecls, .. } := goal.after.scopes.head!
  let state := { Command.mkState env with scopes := [{ header := "", opts, currNamespace, openDecls }] }
  let state ← run s!"theorem _root_.lakatos_refuted : False := {proof}" state cancel
  let hidden := mkPrivateName env `lakatos_refuted
  verdict state (if state.env.contains hidden then hidden else `lakatos_refuted)

unsafe def main : IO Unit := do
  let opened ← IO.mkRef (Parser.mkInputContext "" "", (#[] : Array Goal))
  serve fun request cancel => do
    if let .ok source := request.getObjValAs? String "source" then
      let input := Parser.mkInputContext source (← field String request "file")
      let (goals, answer) ← openFile input (request.getObjValD "setup") (request.getObjValAs? String "olean").toOption cancel
      opened.set (input, goals)
      return answer
    let (input, goals) ← opened.get
    let some goal := goals[← field Nat request "goal"]? | throw (.userError "there is no such goal")
    if let .ok proof := request.getObjValAs? String "refutation" then refute goal proof cancel
    else attempt input goal (← field String request "text") cancel

end LakatosTools.Goals
