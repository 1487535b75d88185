//! What a part of a document can be about, and the headings that say so.

macro_rules! topics {
    ($($(#[$note:meta])* $topic:ident $(: $phrases:literal)?,)*) => {
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Topic {
            $($(#[$note])* $topic,)*
        }

        /// In lower case and Simplified Chinese, without punctuation. A plain phrase counts wherever
        /// it stands in a heading. One marked `=` must be the whole heading or one of its parts; so
        /// must one marked `?`, which is also weak.
        pub const PHRASES: &[(Topic, &str)] = &[$($((Topic::$topic, $phrases),)?)*];
    };
}

topics! {
    #[default]
    Unknown,
    Goal: "?goal|?goals|current goal|current goals|overall goal|main goal|project goal|\
        session goal|?the goal|?objective|?objectives|current objective|current task|active task|\
        current slice|current focus|active objective|problem statement|?mission|original request|\
        当前目标|目标与范围|?目标|任务目标|项目目标|总体目标|当前任务|当前活跃任务|目前在做",
    /// The goal, unless another heading gives one: "Task" may also head a ticket's particulars.
    Task: "?task|?tasks|?task s|?the task|?任务",
    /// A goal, mixed with what is allowed and forbidden.
    Mandate: "目标与授权|当前目标与授权|goal and authorization|goal and authority",
    /// What the project is: the goal when there is no other.
    About: "what this project is|what this is|=what it is|project overview|project summary|\
        ?purpose|项目做什么|项目是什么|项目简介|项目概述|项目概况|项目定位",
    Authorized: "=authorized|=authorised|?authorization|?allowed|=已授权|?授权|=授权范围|?允许",
    Forbidden: "=forbidden|=not allowed|out of scope|non goals|=do not|=donts|=never|\
        what not to do|=do not do|=禁止|禁止事项|=未授权|不要做|=非目标|=不做",
    Decisions: "decisions|?decision|key decisions|decisions made|decisions and rationale|\
        decision log|=decided|design choices|learnings|lessons learned|决定|决策|已采纳决定|\
        关键决策|近期关键决策|已定决策|已定案|技术要点",
    /// Outcomes that mean little without their heading, such as "What failed".
    Tried: "approaches tried|what worked|what didnt work|what did not work|what failed|\
        failed approaches|failed attempts|dead ends|what was tried|失败的尝试|已否决",
    Sources: "required reading|critical references|key files|critical files|relevant files|\
        important files|source files|files touched|files changed|files modified|files created|\
        changed files|modified files|touched files|files to modify|files to change|places to read|\
        引用索引|files to read|file map|read first|?files|?sources|artifacts|pointers|?references|\
        必读|必读材料|必读文件|编辑源|编辑源与必读路径|维护源|实际可访问维护源|涉及文件|关键文件|\
        相关文件|重要文件|核心文件|主要文件|主要档案|代码入口|常用入口|请先读|?文件|文件清单",
    /// The stages are in this order so that the greatest of several is the least hopeful.
    Done: "completed|completed work|work completed|=done|=complete|=finished|=shipped|=implemented|\
        what was done|whats done|what is done|what has been done|what we did|what i did|work done|\
        recent changes|what changed|changes made|changes since|what works|最近完成|本次完成|\
        goals achieved|accomplished|accomplishments|已完成|做了什么|=完成|完成内容",
    Remaining: "next steps|next step|next actions|next action|next up|next task|next tasks|=next|\
        whats next|action items|remaining|remaining work|pending|pending work|in progress|\
        open loops|open items|to resume|=todo|=todos|=to do|whats left|what is left|not done|\
        not yet done|not completed|not started|unfinished|next work|suggested task|backlog|\
        follow ups|下一步|待完成|未完成|进行中|待办|待修|后续建议|后续工作|待验证|剩余工作",
    Blocked: "blockers|blocker|=blocked|=blocked on|=blocked by|open risks|known issues|known bugs|\
        known errors|open question|open issues|open questions|open decisions|pending decisions|\
        decisions needed|卡点|已知问题|待确认|=受阻|阻塞|待决策|待决定|遗留问题",
    /// Progress of any kind.
    Status: "current state|current status|?status|?state|?progress|current progress|project status|\
        state of work|where things stand|where we are|stopping point|现在的状态|实际进度|当前状态|\
        现在是什么状态|现状|进度|进展|?状态|已完成与待验证",
    ReadOnly: "=do not touch|=dont touch|=never touch|not to touch|files not to touch|=do not edit|\
        =do not modify|=do not delete|=do not change|must not be edited|must not be modified|\
        must not be changed|=read only|read only files|read only paths|protected files|\
        protected paths|frozen files|=off limits|=hands off|只读禁区|=只读|只读文件|=禁区|保留资产|\
        已完成保留资产|不要清的东西|=禁止修改|=不要修改|=不要动|=不要改|=请勿修改|=勿动|=勿改|\
        =不可修改|不要动的|禁止修改的",
    /// Work that is set aside. Its paths are offered, not locked.
    Paused: "=paused|=deferred|=on hold|=parked|deferred work|暂停范围|状态调整与暂停范围|=暂缓|\
        =暂停|=已暂缓",
    /// Names the paused work, which is the reason for the read-only list.
    PausedWork: "=paused feature|=paused work|=暂缓分支|=暂停分支|=暂缓功能",
    Reason: "=reason|=why|=原因|=暂缓原因|=暂停原因",
    Until: "=until|=resume when|=恢复条件",
    Handling: "=handling|=处理方式",
    Write: "owned files|=may change|what may be changed|write scope|allowed files|editable files|\
        safe to edit|修改责任|=可修改|可修改范围|允许修改",
    Others: "others at work|parallel work|他人在改|并行工作",
    Rules: "invariants|constraints|blocking constraints|anti patterns|?rules|hard rules|\
        ground rules|guardrails|?boundaries|范围边界|?边界|约束|界线|红线|铁律|?规则",
    Evidence: "verification|verification before handoff|verification commands|?verify|\
        how to verify|how to test|?validation|validation results|test results|tests run|\
        quality gates|test status|sanity checks|test command|test commands|test plan|?tests|?test|\
        ?testing|?checks|?evidence|verified facts|acceptance status|acceptance criteria|\
        definition of done|done when|reproduction|验证方式|验证边界|验证证据|最低验证证据|验证命令|\
        验证方法|验证结果|如何验证|?验证|测试清单|测试注意事项|测试命令|?测试|?证据|验收",
    /// Commands of all kinds: the evidence when there is no other.
    Commands: "commands|how to run|quick start|即时操作|常用命令|运行方式|如何运行|?命令",
    Notes: "?context|?background|architecture|gotchas|pitfalls|watch out|?notes|?note|other notes|\
        ?risks|?风险|?environment|git status|git state|?log|session log|changelog|?history|架构|\
        踩坑|注意事项|历史日志|git状态|?背景|?备注|?环境",
    /// Superseded text, in which no heading counts.
    Stale,
}
